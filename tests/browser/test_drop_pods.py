from playwright.sync_api import expect

QUICK = {"radius": 4, "speed": 6, "supply": 0}
WISHES = ("Send it", "Buy", "Deliver", "Hook", "Steal", "Add", "Offer it", "Accept", "Done buying", "End turn")


def eagerly(targets, dice):
    for wish in WISHES:
        if found := [target for target in targets if target["label"].startswith(wish)]:
            return dice.choice(found)
    return None


def test_drop_pods_is_played_to_its_end_by_clicking(visit):
    ada = visit("Ada")
    ada.start_match("drop-pods", "bot:random", options=QUICK | {"round_limit": 4})
    ada.target("Add 1 food").click()
    ada.screenshots("drop-pods-loading")

    ada.play_to_end(eagerly)

    ada.screenshots("drop-pods-end")
    expect(ada.page.get_by_role("log")).to_contain_text("Ada hooks pod")
    expect(ada.page.locator(".result tbody tr")).to_have_count(2)
