from . import base as base
from . import random as random
