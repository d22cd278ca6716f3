"""`energon plan --graph`: the components of a plan and their order, as a picture."""
