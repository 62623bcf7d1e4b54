import pytest

from tests.support.planners import view_of


@pytest.fixture(scope="session")
def service(dealer_library):
    return view_of(dealer_library, "service")
