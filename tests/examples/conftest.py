import importlib

import pytest

import dsengine as ds


@pytest.fixture(scope="session")
def example():
    """`example("vector")` is that example's module."""
    return lambda name: importlib.import_module(f"examples.{name}")


@pytest.fixture
def play(example):
    """`play("01_hello", "Hello")` starts that scene."""
    return lambda name, scene: ds.Console(getattr(example(name), scene), seed=1)
