"""What a notebook shows: checks, exercises, quizzes and pictures. Each has a plain-text form."""

from .charts import bars, curve, timeline, why_chosen
from .checks import done_when
from .diagrams import flow
from .display import show
from .exercises import allows, exercise
from .quizzes import Question, Quiz
from .tables import confusion_matrix, table
from .traces import call_text, trace

__all__ = [
    "Question",
    "Quiz",
    "allows",
    "bars",
    "call_text",
    "confusion_matrix",
    "curve",
    "done_when",
    "exercise",
    "flow",
    "show",
    "table",
    "timeline",
    "trace",
    "why_chosen",
]
