from . import agreement as agreement
from . import base as base
from . import gchisq as gchisq
from . import random as random
