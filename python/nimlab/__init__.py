"""A workbench for Nim and its relatives: Grundy tables, proofs, perfect play, tournaments and charts.

>>> import nimlab
>>> game = nimlab.Game("lasker")
>>> game.grundy(8)["grundy"].to_list()
[0, 1, 2, 4, 3, 5, 6, 8, 7]
>>> game.solve([2, 2, 3]).winning_moves[0]
Move(words='take 3 from pile 3', result=[2, 2, 0])
>>> nimlab.tournament(["random", "optimal"], game=game, seed=1).standings["blunders"][1]
0

Begin with `Game`. `tournament` and `grade` compare agents, `play`, `replay` and `report` deal with single games,
and `nimlab.envs` has environments in which to train an agent.
"""

from . import _nimlab, envs
from ._contests import Grading, Tournament, grade, open_tournament, tournament
from ._errors import InputError, LimitError, NimlabError, NimlabWarning
from ._game import Game, catalogue, survey
from ._positions import Move, Position
from ._records import Learning, Report, Review, Sitting, play, read_positions, replay, report
from ._results import Chart, Result
from ._theory import Pattern, Proof, Quotient, Refutation, Solution, Survey, Values, Working, check_certificate

__version__ = _nimlab.VERSION

__all__ = [
    "Chart",
    "Game",
    "Grading",
    "InputError",
    "Learning",
    "LimitError",
    "Move",
    "NimlabError",
    "NimlabWarning",
    "Pattern",
    "Position",
    "Proof",
    "Quotient",
    "Refutation",
    "Report",
    "Result",
    "Review",
    "Sitting",
    "Solution",
    "Survey",
    "Tournament",
    "Values",
    "Working",
    "catalogue",
    "check_certificate",
    "envs",
    "grade",
    "open_tournament",
    "play",
    "read_positions",
    "replay",
    "report",
    "survey",
    "tournament",
]
