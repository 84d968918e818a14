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
FIRST = """
    test_site_course test_lessons test_docs test_later_lessons test_pointing test_browser
    test_marking_page test_site_reader test_marking test_update_lessons test_site_build
    test_form_browser test_site_training test_site_form test_command test_start
""".split()


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would put the files with most tests first


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(FIRST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(FIRST)))
