"""Fixtures that run a test once in each browser."""

from contextlib import ExitStack

import browsers
import pytest


# Only one Playwright may run at a time, so this must end before another module starts its own.
@pytest.fixture(scope="module", params=["chromium", "firefox"])
def engine(request, tmp_path_factory):
    is_firefox = request.param == "firefox"
    folder = tmp_path_factory.mktemp(request.param)
    with browsers.firefox(folder) if is_firefox else browsers.chromium() as started:
        yield started


@pytest.fixture
def visit(engine):
    """Gives `visit(address, **device)`, which opens a tab. Tabs of equal devices share storage.

    The test fails on any console message, script error, or request for more than the page.
    """
    faults, profiles = [], {}
    with ExitStack() as stack:

        def open_tab(address, **settings):
            device = browsers.Device(**settings)
            if device not in profiles:
                profiles[device] = stack.enter_context(engine.profile(device, faults))
            page = profiles[device]()
            page.goto(address)
            return page

        yield open_tab
    assert faults == []
