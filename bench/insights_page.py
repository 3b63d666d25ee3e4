"""Turns a page of insights into an Arrow table for dlt.

Arrow's JSON reader makes no Python objects and lets other threads run meanwhile, which makes it faster than orjson.
"""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from workloads import COLUMNS, TEXT_FIELDS

NUMERIC = pa.decimal128(38, 9)
SCALARS = {
    "date_start": pa.date32(),
    **dict.fromkeys(TEXT_FIELDS, pa.string()),
    "spend": NUMERIC,
    **dict.fromkeys(["impressions", "clicks", "reach"], pa.int64()),
}
ACTION_LISTS = {"actions": pa.float64(), "action_values": NUMERIC}
FIELDS = SCALARS | ACTION_LISTS

# dlt wants a merge key to be required.
SCHEMA = pa.schema(pa.field(name, kind, name != "date") for name, kind in zip(COLUMNS, FIELDS.values(), strict=True))

ACTIONS = pa.list_(pa.struct({"action_type": pa.string(), "value": pa.string()}))
ROW = pa.struct(dict.fromkeys(SCALARS, pa.string()) | dict.fromkeys(ACTION_LISTS, ACTIONS))
PAGING = pa.struct({"next": pa.string(), "cursors": pa.struct({"after": pa.string()})})
PARSE_OPTIONS = pa.json.ParseOptions(
    explicit_schema=pa.schema({"data": pa.list_(ROW), "paging": PAGING}), unexpected_field_behavior="ignore"
)
PURCHASE, ZERO = pa.scalar("purchase"), pa.scalar("0")


def purchases(lists: pa.ListArray) -> pa.StringArray:
    """The value of each list's `purchase` entry, or 0 where it has none."""
    entries = lists.flatten()
    is_purchase = pc.equal(entries.field("action_type"), PURCHASE)
    places = pc.index_in(pa.arange(0, len(lists)), lists.value_parent_indices().filter(is_purchase))
    return entries.field("value").filter(is_purchase).take(places).fill_null(ZERO)


def read_page(body: bytes) -> tuple[pa.Table, str | None]:
    """The rows, and the cursor of the next page if there is one."""
    options = pa.json.ReadOptions(use_threads=False, block_size=len(body))
    page = pa.json.read_json(pa.BufferReader(body), options, PARSE_OPTIONS)
    rows, paging = page["data"].chunk(0).flatten(), page["paging"][0].as_py()
    texts = [rows.field(name) for name in SCALARS] + [purchases(rows.field(name)) for name in ACTION_LISTS]
    return pa.Table.from_arrays(texts, schema=SCHEMA), paging["cursors"]["after"] if paging["next"] else None
