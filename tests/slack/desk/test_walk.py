import os

from tests.support.browser import PHONE, visiting
from tests.support.demo import demo
from tests.support.desk_walk import walk_the_desk


async def test_the_desk_on_a_phone():
    async with demo(env=os.environ | {"SHOPTALK_ENCODERS": "off"}) as url, visiting(url, PHONE) as visitor:
        await walk_the_desk(visitor)
