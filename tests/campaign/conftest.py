import pytest

from tests.campaign.club import Club


@pytest.fixture
def club(skirmish):
    return Club(skirmish)
