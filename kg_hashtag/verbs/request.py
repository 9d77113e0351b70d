"""What a request is, and how its class lends its signature to a method."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
)

from kg_hashtag.records.arguments import check

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass_transform(eq_default=False)
class Arguments:
    """Each subclass is a dataclass that checks its fields when it is made."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(cls, eq=False, repr=False)

    def __post_init__(self) -> None:
        check(self)


class Request(Arguments, Generic[Result]):
    """A call of the verb of the same name. Over HTTP it is a POST, so no draft is in an address."""

    verb: ClassVar[str]
    """As the route and the command spell it: `suggest-many`."""
    result: ClassVar[Any]
    """The type in the brackets of `Request[...]`."""
    http_method: ClassVar[str] = "POST"

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.verb = re.sub("(?<=.)(?=[A-Z])", "-", cls.__name__).lower()
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base):
                [cls.result] = get_args(base)

    def finished(self, found: Result) -> Result:
        """The answer, with what only the caller's side knows: the rows that it did not send."""
        return found


class Lookup(Request[Result]):
    """A question with short arguments, which is a GET."""

    http_method: ClassVar[str] = "GET"


class Change(Request[Result]):
    """A write. The service queues it, and does it once however often it is sent."""


def request_class(build: Callable[..., Request[Any]]) -> type[Request[Any]]:
    """`build` is the class itself, or a class method such as `Block.of`."""
    return cast("type[Request[Any]]", build.__self__ if inspect.ismethod(build) else build)


def signed(method: Function, build: Callable[..., Request[Any]]) -> Function:
    """Let `help` and notebooks show a method with the arguments of the request that it builds."""
    kind = request_class(build)
    parameters = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)] + [
        one.replace(annotation=get_args(one.annotation)[0])
        if get_origin(one.annotation) is Annotated
        else one
        for one in inspect.signature(build).parameters.values()
    ]
    vars(method)["__signature__"] = inspect.Signature(parameters, return_annotation=kind.result)
    method.__annotations__ = {one.name: one.annotation for one in parameters[1:]}
    method.__annotations__["return"] = kind.result
    method.__name__ = method.__qualname__ = kind.verb.replace("-", "_")
    method.__doc__ = kind.__doc__
    return method
