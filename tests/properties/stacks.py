"""Strategies for a stack's config: mostly sound ones, and those with damage done to them."""

from hypothesis import strategies as st

from tests.every_input import samples
from tests.every_input.schema import with_value
from tests.helpers import BARE, BASE, SSO

CANARY = "canary-secret"
STAND_IN = "stand-in-for-"
"""How an offline plan starts every `secure:` value."""
SECURE = {"secure": "v1:ciphertext"}

_SWITCHES = [
    *BARE,
    "enable_external_dns",
    "enable_eks_pod_identities",
    "enable_secrets_store_csi",
    "argocd_ingress_enabled",
    "create_node_security_group",
    "is_prod_cluster",
]
_PLACES = sorted({place for leaf in samples.LEAVES for place in (leaf, *leaf.parents[:-1])})


def _names(longest):
    """Legal names that tend to collide: by case, by punctuation, once cut short, or with ours."""
    words = "a A a-b a_b a- a_ a--b 0 007 Main nodes cluster karpenter default self-nodes-a xn--a"
    stem = "N" * (longest - 1)
    return st.sampled_from([*words.split(), f"{stem}a", f"{stem}b", f"{stem}A"]) | st.from_regex(
        rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{longest - 1}}}", fullmatch=True
    )


def _named(entry):
    return st.dictionaries(_names(63), entry, min_size=1, max_size=3)


def _tags(prefix):
    crowded = st.sampled_from([20, 25, 40, 44, 46, 50]).map(
        lambda count: {f"{prefix}{n}": "v" for n in range(count)}
    )
    keys = st.sampled_from(["Name", "env", "team", "é", "日本", "a::b", "a/b", "a b", "k" * 128])
    values = st.sampled_from(["", "ü", "a: b", "v" * 256, 7, True])
    odd = st.dictionaries(keys, values, max_size=3)
    by_case = st.sampled_from([{"Team": "a", "team": "b"}, {"ENV": "a"}, {"name": "a"}])
    return st.one_of(odd, crowded, by_case)


def _some(**keys):
    return st.fixed_dictionaries({}, optional=keys)


def _workloads(names):
    return {
        name: {"namespace": "apps", "service_account": f"{'s' * 200}{position}"}
        for position, name in enumerate(names)
    }


_GROUP = _some(
    name=_names(63),
    ami_type=st.sampled_from(["AL2023_x86_64_STANDARD", "BOTTLEROCKET_x86_64"]),
    taints=st.just({"only": "NoSchedule"}),
)
_PROFILE = st.sampled_from(["*", "kube-system", "apps"]).map(
    lambda namespace: {"selectors": [{"namespace": namespace}]}
)
_COMPUTE = {
    "eks_managed_node_groups": _named(_GROUP),
    "self_managed_node_groups": _named(_GROUP),
    "fargate_profiles": _named(_PROFILE),
    "compute_config": st.just({"enabled": True}),
    "remote_network_config": st.just({"remote_node_networks": {"cidrs": ["172.30.0.0/16"]}}),
    "create_main_node_group": st.booleans(),
}
_EXTRAS = {
    "ado": st.sampled_from(["équipe", "a b", "a/b:c", "A" * 256]),
    "pod_identities": st.lists(_names(63), max_size=3).map(_workloads),
    "karpenter_node_pools": st.just({"p" * 63: {}, "p" * 62 + "q": {}}),
    "argocd_values": st.just({"configs": {"token": SECURE}}),
    "karpenter_values": st.just({"podAnnotations": {"token": SECURE}}),
    "ssh": st.just({"generate_key": True}),
    "aws:region": st.sampled_from(["us-gov-west-1", "ap-southeast-2"]),
}


@st.composite
def _a_few(draw, choices, most):
    keys = draw(st.lists(st.sampled_from(list(choices)), max_size=most, unique=True))
    return {key: draw(choices[key]) for key in keys}


@st.composite
def mixes(draw):
    """Any switches and compute, under awkward names, always with a secret."""
    keys = BASE | draw(st.sampled_from([BARE, BARE, {}]))
    keys |= draw(_a_few(dict.fromkeys(_SWITCHES, st.booleans()), 4))
    keys |= draw(_a_few(_COMPUTE, 3)) | draw(_a_few(_EXTRAS, 3))
    secret = draw(st.sampled_from([CANARY, SECURE]))
    sso = SSO | {"okta_client_secret_name": None, "okta_client_secret": secret}
    return keys | sso | {"cluster_custom_name": draw(_names(100))}


@st.composite
def combinations(draw):
    """Several keys from anywhere in the schema at once, each with what it needs."""
    keys = samples.SMALLEST
    for leaf in draw(st.lists(st.sampled_from(list(samples.LEAVES)), min_size=2, max_size=6)):
        context = samples.context_of(leaf, keys)
        keys = draw(st.sampled_from(samples.changes_of(leaf, context) or [context]))
    return keys


@st.composite
def tagged(draw):
    """A part's own tags over the cluster's."""
    leaves = [leaf for leaf in samples.LEAVES if leaf.name.endswith("tags")]
    leaf = draw(st.sampled_from([leaf for leaf in leaves if "metadata" not in leaf.name]))
    keys = samples.context_of(leaf) | {"tags": draw(_tags("all"))}
    return with_value(keys, leaf, draw(_tags("own")))


_ODD_TEXT = [
    *("", " ", "\n", "\0", "\ufeff", "é", "İ", "١٢٣", "²", "😀", "\ud800", "a::b", "*", "../.."),
    *("{", "{0}", "${x}", "%{", "[", "[]", "null", "true", "-1", "1e999", "a: [", "&a [*a]"),
    *("9" * 5000, "x" * 300, "[" * 2000, "arn:aws:iam::1", "10.0.0.0/33", "2026-01-01"),
]
_SCALARS = st.one_of(
    st.sampled_from(_ODD_TEXT),
    st.sampled_from([None, True, False, 0, -1, 1.3, 2**64, float("inf"), float("nan"), SECURE]),
    st.text(max_size=8),
)


def _junk(scalars, keys):
    return scalars | st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=4,
    )


file_junk = _junk(_SCALARS, st.sampled_from(_ODD_TEXT) | st.text(max_size=8))

# What a Python program can pass and a stack file cannot.
_OBJECTS = st.sampled_from([b"\xff", (1,), frozenset("a"), 1j, object, range(2), 7, None])
python_junk = _junk(_SCALARS | _OBJECTS, _OBJECTS | st.sampled_from(_ODD_TEXT))


@st.composite
def damaged(draw, values):
    """A stack that uses some key, with junk at that key, or at a map or list on the way to it."""
    keys = samples.SMALLEST | {"okta_client_secret": CANARY}
    for place in draw(st.lists(st.sampled_from(_PLACES), min_size=1, max_size=2)):
        keys = with_value(samples.context_of(place, keys), place, draw(values))
    return keys
