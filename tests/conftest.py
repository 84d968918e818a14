import gc
import os

from hypothesis import settings

# For the workers and all that they start. NumPy's spare threads would spin on each other's cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# The same examples on every run, so a failure can be repeated.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Files go to the workers in this order, and then the short ones, so that both end together.
# While one worker builds the whole site, the other takes the three that share the worked lessons.
FIRST = [
    *("site_course", "lessons", "docs", "later_lessons", "pointing", "browser", "marking_page"),
    *("site_reader", "marking", "site_build", "form_browser", "site_training", "site_form"),
    *("update_lessons", "command", "start"),
]


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would put the files with most tests first


def pytest_collection_modifyitems(items):
    places = {f"test_{name}": place for place, name in enumerate(FIRST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(FIRST)))


def pytest_collection_finish():
    gc.freeze()  # so that no search for garbage goes through all that has been imported
