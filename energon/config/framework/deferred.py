"""Value types that may be Pulumi Outputs: IDs, ARNs and secrets."""

from dataclasses import dataclass
from typing import Annotated, Any

from pulumi import Output
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetCoreSchemaHandler,
    TypeAdapter,
    ValidationError,
)
from pydantic_core import CoreSchema, core_schema

from energon.config.framework.messages import Concealed, explain_invalid
from energon.config.framework.problems import ConfigError
from energon.config.framework.types import Distinct, Text, matching


@dataclass(frozen=True)
class Deferred:
    """Validates a literal at once, and an Output when it resolves."""

    literal: Any

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        inner = handler.generate_schema(self.literal)
        return core_schema.with_info_wrap_validator_function(self._validate, inner)

    def _validate(
        self,
        value: Any,
        handler: core_schema.ValidatorFunctionWrapHandler,
        info: core_schema.ValidationInfo,
    ) -> Any:
        if not isinstance(value, Output):
            return handler(value)
        key = info.field_name or ""
        return value.apply(lambda resolved: self._check(key, resolved))

    def _check(self, key: str, resolved: Any) -> Any:
        # An Output may be a secret, so its value is never shown.
        value = Concealed(resolved) if isinstance(resolved, str) else resolved
        try:
            return TypeAdapter(self.literal).validate_python(value)
        except ValidationError as error:
            problems = (explain_invalid(detail).under(key) for detail in error.errors())
            raise ConfigError(problems) from None


MaybeOutput = str | Output[str]


def _concealed(value: Any) -> Any:
    return Concealed(value) if isinstance(value, str | int | float) else value


SecretText = Annotated[
    MaybeOutput, Deferred(Annotated[Text, AfterValidator(Concealed)]), BeforeValidator(_concealed)
]


def deferred_matching(pattern: str, expectation: str) -> Deferred:
    return Deferred(Annotated[Text, matching(pattern, expectation)])


def id_of(prefix: str) -> Deferred:
    expectation = f"must be an ID such as {prefix}-0123456789abcdef0"
    return deferred_matching(rf"{prefix}-[0-9a-f]{{1,17}}", expectation)


def arn_of(service: str, kind: str, name: str = r"[\w-]+", example: str = "ID") -> Deferred:
    """Accepts an ARN that ends in `kind/name`. The refusal's sample ARN ends in `example`."""
    pattern = rf"arn:aws[a-z-]*:{service}:[a-z0-9-]*:(\d{{12}}|aws):{kind}/{name}"
    region = "" if service == "iam" else "us-east-1"
    sample = f"arn:aws:{service}:{region}:123456789012:{kind}/{example}"
    return deferred_matching(pattern, f"must be an ARN such as {sample}")


VpcId = Annotated[MaybeOutput, id_of("vpc")]
SubnetId = Annotated[MaybeOutput, id_of("subnet")]
ImageId = Annotated[MaybeOutput, id_of("ami")]
SecurityGroupId = Annotated[MaybeOutput, id_of("sg")]
PrefixListId = Annotated[MaybeOutput, id_of("pl")]
SubnetIds = Annotated[
    list[MaybeOutput] | Output[Any],
    Deferred(Annotated[Distinct[SubnetId], Field(min_length=1, max_length=64)]),
]

_IAM_NAME = r"([!-~]*/)?[\w+=,.@-]+"
RoleArn = Annotated[MaybeOutput, arn_of("iam", "role", _IAM_NAME, "name")]
PolicyArn = Annotated[MaybeOutput, arn_of("iam", "policy", _IAM_NAME, "name")]
KeyArn = Annotated[MaybeOutput, arn_of("kms", "key", example="ID (not an alias)")]
PrincipalArn = Annotated[
    MaybeOutput,
    deferred_matching(
        rf"arn:aws[a-z-]*:iam:[a-z0-9-]*:(\d{{12}}|aws):((role|user)/{_IAM_NAME}|root)",
        "must be an ARN such as arn:aws:iam::123456789012:role/name (a role or user, not an STS "
        "session)",
    ),
]
