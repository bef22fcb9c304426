"""Signing in, in a browser."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from farside.v1 import league_pb2
from tests.support.league import PASSWORD, call_as_host, new_username


def sign_in(visitor, username, password=PASSWORD):
    visitor.page.get_by_label("Username").fill(username)
    visitor.page.get_by_label("Password").fill(password)
    visitor.button("Sign in").click()
    expect(visitor.page).not_to_have_url(re.compile("/sign-in"))


def as_admin(visitor):
    request = league_pb2.MakeAdminRequest(username=new_username(), password=PASSWORD)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, call_as_host(visitor.system, "MakeAdmin", request)).result()
    visitor.guest = visitor.call("POST", "/v1/sign-in", {"username": request.username, "password": PASSWORD})
    visitor.page.goto("/sign-in?next=/admin")
    sign_in(visitor, request.username)
    return visitor
