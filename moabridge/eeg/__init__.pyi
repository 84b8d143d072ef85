from .events import EventScores as EventScores
from .events import score_events as score_events
from .generated import stand_in as stand_in
from .reader import EegWarning as EegWarning
from .reader import read_edf as read_edf
from .reader import read_siena as read_siena
from .timeline import EegStream as EegStream
