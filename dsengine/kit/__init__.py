"""Small parts that most games need. None of them draws, so rules can use them freely."""

from dsengine.kit.pool import Pool
from dsengine.kit.random import Random
from dsengine.kit.repeater import Repeater
from dsengine.kit.states import State, StateMachine
from dsengine.kit.store import Store

__all__ = ["Pool", "Random", "Repeater", "State", "StateMachine", "Store"]
