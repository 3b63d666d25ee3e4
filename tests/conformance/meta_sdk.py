"""Reads the Meta sandbox with Meta's own Python SDK. Usage: meta_sdk.py PATH_OF_MILLRACE_SANDBOX"""

import importlib
import json
import subprocess
import sys
import unittest
import warnings
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from facebook_business.adobjects.adaccount import AdAccount
from facebook_business.adobjects.adcreative import AdCreative
from facebook_business.adobjects.adsinsights import AdsInsights
from facebook_business.adobjects.campaign import Campaign
from facebook_business.adobjects.user import User
from facebook_business.api import FacebookAdsApi
from facebook_business.exceptions import FacebookRequestError
from facebook_business.session import FacebookSession

SANDBOX = sys.argv.pop(1)
APP_SECRET = "conformance"
WEEK = {"since": "2026-03-02", "until": "2026-03-08"}
VOCABULARY: dict[str, list[str]] = json.loads(subprocess.check_output([SANDBOX, "--vocabulary"]))


def connect(url: str, token: str) -> FacebookAdsApi:
    """Avoids FacebookAdsApi.init, which is what turns the crash reporter on."""
    session = FacebookSession(app_secret=APP_SECRET, access_token=token, timeout=30)
    session.GRAPH = url
    session.requests.trust_env = False  # No proxy may see these calls.
    return FacebookAdsApi(session)


def sdk_class(name: str) -> type:
    return getattr(importlib.import_module(f"facebook_business.adobjects.{name.lower()}"), name)


def spend_of(rows: Iterable[AdsInsights]) -> Decimal:
    return sum((Decimal(row["spend"]) for row in rows), Decimal())


def has_sdk_type(value: object, declared: str) -> bool:
    if declared.startswith("list"):
        return isinstance(value, list)
    scalars = {"string": str, "datetime": str, "bool": bool, "int": int, "unsigned int": int, "float": (int, float)}
    # What remains is the name of an enum or of an object.
    return isinstance(value, scalars.get(declared, (str, dict)))


class MetaSdk(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        command = [SANDBOX, "--now", "2026-03-16T14:00:00Z", "--app-secret", APP_SECRET]
        process = cls.enterClassContext(subprocess.Popen(command, stdout=subprocess.PIPE))
        cls.addClassCleanup(process.terminate)
        ready = json.loads(process.stdout.readline())
        cls.url = ready["url"]
        cls.api = connect(cls.url, ready["token"])
        cls.account = AdAccount("act_4810273655", api=cls.api)

    def setUp(self) -> None:
        # The SDK only warns of a field or parameter that it does not know.
        warnings.simplefilter("error", UserWarning)

    def insights(self, fields: Iterable[str] = ("spend",), **params: object) -> list[AdsInsights]:
        return list(self.account.get_insights(fields=list(fields), params={"time_range": WEEK, **params}))

    def assert_sdk_types(self, class_name: str, objects: list[dict[str, Any]]) -> None:
        self.assertTrue(objects)
        declared = sdk_class(class_name)._field_types
        for name, value in (member for found in objects for member in found.items()):
            self.assertTrue(has_sdk_type(value, declared[name]), f"{class_name}.{name} is no {declared[name]}: {value}")

    def raw_list(self, path: tuple[str, str], fields: Iterable[str], **params: object) -> list[dict[str, Any]]:
        """The JSON itself, since the SDK's objects convert what they are given."""
        return self.api.call("GET", path, params={"fields": ",".join(fields), **params}).json()["data"]

    def test_every_accepted_word_is_in_the_sdk(self) -> None:
        self.assertGreater(len(VOCABULARY["AdsInsights.Field"]), 100)
        for name, words in VOCABULARY.items():
            with self.subTest(name):
                owner, group = name.split(".")
                known = {word for word in vars(getattr(sdk_class(owner), group)).values() if isinstance(word, str)}
                self.assertEqual(set(words) - known, set())

    def test_every_field_has_the_sdks_type(self) -> None:
        edges = {"insights": "AdsInsights", "campaigns": "Campaign", "adsets": "AdSet", "ads": "Ad"}
        for edge, class_name in (edges | {"adcreatives": "AdCreative"}).items():
            with self.subTest(edge):
                rows = self.raw_list((self.account.get_id(), edge), VOCABULARY[f"{class_name}.Field"], level="ad")
                self.assert_sdk_types(class_name, rows)
        fields = set(VOCABULARY["AdAccount.Field"]) - {"business", "owner"}
        self.assert_sdk_types("AdAccount", self.raw_list(("me", "adaccounts"), fields))

    def test_accounts_are_paged(self) -> None:
        accounts = User("me", api=self.api).get_ad_accounts(fields=["currency"], params={"limit": 2})
        self.assertEqual([account["currency"] for account in accounts], ["USD", "EUR", "JPY"])
        self.assertEqual(accounts.total(), 3)
        self.assertEqual(self.account.api_get(fields=["timezone_name"])["timezone_name"], "America/New_York")

    def test_paged_levels_add_up(self) -> None:
        total = spend_of(self.insights())
        self.assertGreater(total, 0)
        for level, class_name in {"campaign": "Campaign", "adset": "AdSet", "ad": "Ad"}.items():
            with self.subTest(level):
                statuses = VOCABULARY[f"{class_name}.EffectiveStatus"]
                every_status = [{"field": f"{level}.effective_status", "operator": "IN", "value": statuses}]
                rows = self.insights(["spend", f"{level}_id"], level=level, time_increment=1, filtering=every_status)
                self.assertGreater(len(rows), 25)
                self.assertEqual(len({(row[f"{level}_id"], row["date_start"]) for row in rows}), len(rows))
                self.assertEqual(spend_of(rows), total)

    def test_breakdowns_add_up(self) -> None:
        total = spend_of(self.insights())
        for breakdowns in (["age", "gender"], ["country"], ["publisher_platform", "platform_position"]):
            with self.subTest(breakdowns):
                rows = self.insights(breakdowns=breakdowns)
                self.assertEqual(len({tuple(row[name] for name in breakdowns) for row in rows}), len(rows))
                self.assertEqual(spend_of(rows), total)

    def test_actions_have_window_keys(self) -> None:
        (row,) = self.insights(["actions"], action_attribution_windows=["7d_click", "1d_view"])
        (sales,) = (action for action in row["actions"] if action["action_type"] == "omni_purchase")
        self.assertEqual(int(sales["value"]), int(sales["7d_click"]) + int(sales["1d_view"]))

    def test_a_job_gives_the_direct_rows(self) -> None:
        fields = ["ad_id", "spend", "actions"]
        params = {"level": "ad", "time_increment": 1, "time_range": WEEK}
        job = self.account.get_insights(fields=fields, params=dict(params), is_async=True).api_get()
        self.assertEqual((job["async_status"], job["async_percent_completion"]), ("Job Completed", 100))
        self.assertEqual(
            [row.export_all_data() for row in job.get_result()],
            [row.export_all_data() for row in self.insights(fields, **params)],
        )

    def test_entities_link_up(self) -> None:
        campaigns = list(self.account.get_campaigns(fields=["name"], params={"limit": 2}))
        adsets = list(self.account.get_ad_sets(fields=["campaign_id"]))
        ads = list(self.account.get_ads(fields=["adset_id", "creative"]))
        creatives = list(self.account.get_ad_creatives(fields=["title"]))
        self.assertIsInstance(campaigns[0], Campaign)
        self.assertIsInstance(ads[0]["creative"], AdCreative)
        self.assertEqual({adset["campaign_id"] for adset in adsets}, {campaign["id"] for campaign in campaigns})
        self.assertEqual({ad["adset_id"] for ad in ads}, {adset["id"] for adset in adsets})
        self.assertLessEqual({ad["creative"]["id"] for ad in ads}, {creative["id"] for creative in creatives})
        self.assertGreater(spend_of(campaigns[0].get_insights(fields=["spend"])), 0)

    def test_errors_are_typed(self) -> None:
        refusals = {
            (190, None): lambda: User("me", api=connect(self.url, "wrong")).api_get(),
            (100, 33): lambda: AdAccount("act_1", api=self.api).get_insights(),
            (100, None): lambda: self.insights(breakdowns=["age", "country"]),
            (100, 1815001): lambda: self.account.get_campaigns(params={"effective_status": ["DELETED"]}),
            (3018, None): lambda: self.insights(time_range={"since": "2020-01-01", "until": "2020-01-31"}),
        }
        for codes, call in refusals.items():
            with self.subTest(codes):
                with self.assertRaises(FacebookRequestError) as raised:
                    call()
                error = raised.exception
                self.assertEqual((error.api_error_code(), error.api_error_subcode()), codes)
                self.assertEqual(error.http_status(), 400)


if __name__ == "__main__":
    unittest.main(verbosity=2)
