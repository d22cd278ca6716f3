"""Holds the doctor's calls to botocore's models: their filters, and all that it reads of answers.

botocore itself checks the arguments' names and types.
"""

from botocore.client import BaseClient

from tests.deployer import BY_HAND

READING = ("Describe", "Get", "List", "Simulate")


class Member(str):
    """A value of an enumeration, which may be compared only with that enumeration's values."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        assert not isinstance(other, str) or str(other) in self.enum, (
            f"{other} is not in {self.enum}"
        )
        return str.__eq__(self, other)

    def __ne__(self, other):
        return not self == other


class Structure(dict):
    def _checked(self, key):
        assert key in (*self.shape.members, "ResponseMetadata"), f"{self.shape.name} has no {key}"
        return key

    def __getitem__(self, key):
        return super().__getitem__(self._checked(key))

    def __contains__(self, key):
        return super().__contains__(self._checked(key))

    def get(self, key, default=None):
        return super().get(self._checked(key), default)


def modelled(value, shape):
    if shape.type_name == "structure":
        members = {k: modelled(v, shape.members[k]) for k, v in value.items() if k in shape.members}
        value = Structure(value | members)
        value.shape = shape
    elif shape.type_name == "list":
        value = [modelled(each, shape.member) for each in value]
    elif getattr(shape, "enum", None) and value is not None:
        value = Member(value)
        value.enum = shape.enum
    return value


def watch(patch):
    """Returns the list to which each later call is added, as its service, name and arguments."""
    calls, make_call = [], BaseClient._make_api_call

    def checked_call(client, name, arguments):
        # botocore itself assumes a provider's role, and adds a field to the answer.
        if client.meta.config.user_agent_appid == BY_HAND or name == "AssumeRole":
            return make_call(client, name, arguments)
        service = client.meta.service_model
        operation = service.operation_model(name)
        assert name.startswith(READING), f"The doctor called {name}, which does not only read."
        for member in arguments.keys() & {"Filter", "Filters"}:
            shape = operation.input_shape.members[member]
            documented = shape.documentation + shape.member.members["Name"].documentation
            for each in arguments[member]:
                assert f"<code>{each['Name']}</code>" in documented, f"{name} has no such filter."
        calls.append((service.service_name, name, arguments))
        return modelled(make_call(client, name, arguments), operation.output_shape)

    patch.setattr(BaseClient, "_make_api_call", checked_call)
    return calls
