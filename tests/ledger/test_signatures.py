"""The API is one that `help`, editors, type checkers and mocks can see."""

import inspect
import re
import subprocess
import sys
import typing
from unittest.mock import create_autospec

import pytest

import akinator
from akinator import Ledger, Router


def public_methods(owner):
    methods = inspect.getmembers(owner, inspect.isfunction)
    return {name: method for name, method in methods if not name.startswith("_")}


def types_within(annotation, found):
    """Add to `found` each class of akinator's that an annotation names, and those of its fields."""
    for argument in typing.get_args(annotation):
        types_within(argument, found)
    if not inspect.isclass(annotation) or annotation in found:
        return
    if annotation.__module__.startswith("akinator."):
        found.add(annotation)
        for field in typing.get_type_hints(annotation).values():
            types_within(field, found)


def test_each_method_has_its_own_name_and_documents_each_parameter():
    for name, method in public_methods(Ledger).items():
        _self, *parameters = inspect.signature(method).parameters
        assert method.__name__ == name
        assert re.findall(r":param (\w+):", method.__doc__) == parameters, name


def test_every_result_type_is_exported():
    found = set()
    for method in (*public_methods(Ledger).values(), *public_methods(Router).values()):
        types_within(typing.get_type_hints(method)["return"], found)
    exported = [getattr(akinator, name) for name in akinator.__all__]
    assert akinator.Node in found
    assert [result for result in found if result not in exported] == []


def test_a_mock_takes_valid_calls_and_no_others():
    ledger = create_autospec(Ledger, instance=True)
    ledger.decide("Go", on=["07"])
    ledger.decide.assert_called_once_with(text="Go", on=["07"])
    with pytest.raises(TypeError):
        ledger.decide("Go", resting_on=["07"])


def test_opening_the_api_imports_no_feature():
    script = "import sys; from akinator import Ledger; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.split(".")[1] for name in imported if name.startswith("akinator.")}
    assert packages <= {"ledger", "store", "sources", "formats", "model"}


def test_a_name_that_is_not_exported_is_an_error():
    with pytest.raises(AttributeError, match="no attribute 'Context'"):
        _ = akinator.Context
