"""All that needs numba itself, which is imported only once machine code is wanted."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    overload,
    register_model,
    type_callable,
)

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}
_READ, _EVERY_CACHE, _DATA = 0, 3, 1


def entry_point(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """It compiles on first call, and keeps the machine code on disk for later processes."""
    options = options | _OPTIONS | {"nogil": True, "no_cfunc_wrapper": True}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return numba.njit(**options)(function)


def register_part(
    name: Callable[..., Any], body: Callable[..., Any], options: dict[str, Any]
) -> None:
    """Where compiled code calls `name`, it gets `body`."""
    overload(name, jit_options=_OPTIONS | options, strict=False)(lambda *_, **__: body)


def before_compiling(listener: Callable[[], None]) -> None:
    """Call the listener whenever machine code of ours is not on disk."""

    class Listener(event.Listener):
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"].py_func.__module__.startswith("kg_hashtag."):
                listener()

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Listener())


class _Reference(types.Type):
    """The address of a named tuple, whose fields read like the tuple's."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target}")


@register_model(_Reference)
class _Address(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: _Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, field: str) -> Any:
        return reference.target[reference.target.fields.index(field)]


@lower_getattr_generic(_Reference)
def _load_field(context: Any, builder: Any, reference: _Reference, address: Any, field: str) -> Any:
    place = reference.target.fields.index(field)
    value = builder.load(cgutils.gep_inbounds(builder, address, 0, place))
    return impl_ret_borrowed(context, builder, reference.target[place], value)


def register_address_of(name: Callable[..., Any]) -> None:
    """Where compiled code calls `name`, the named tuple goes on the stack and gives its address."""
    type_callable(name)(lambda _context: lambda arrays: _Reference(arrays))

    @lower_builtin(name, types.BaseNamedTuple)
    def on_stack(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])


def register_prefetch(name: Callable[..., Any]) -> None:
    """Where compiled code calls `name`, it gets LLVM's hint to read a row into every cache."""
    type_callable(name)(lambda _context: lambda array, row: types.none)

    @lower_builtin(name, types.Array, types.Integer)
    def hint(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        row = context.cast(builder, arguments[1], signature.args[1], types.intp)
        start = builder.bitcast(array.data, cgutils.voidptr_t)
        address = builder.gep(start, [builder.mul(row, builder.extract_value(array.strides, 0))])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (_READ, _EVERY_CACHE, _DATA))])
        return context.get_dummy_value()
