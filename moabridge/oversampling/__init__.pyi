from .base import Oversampler as Oversampler
from .ewmcd import EWMCD as EWMCD
from .parsing import parse_oversampler as parse_oversampler
from .saw import SAW as SAW
from .smote import SMOTE as SMOTE
from .trace import Trace as Trace
