"""The audited answers of a playbook's rules. There may be very many, so SQLite sifts them."""

from akinator.model.entries import Entry
from akinator.store.log import Log, decode_entry
from akinator.store.schema import as_json

_IS_AUDIT = """live AND type = 'decision' AND kind = ?1 AND json_extract(data, '$.data.audit')"""
_SITUATION = "json_extract(data, '$.data.entity', '$.data.at')"


def audits_without_case(log: Log, fire_class: str, case_class: str) -> list[Entry]:
    """Return the audited fires whose entity and time no case has, oldest first."""
    answered = f"""SELECT {_SITUATION} FROM entries WHERE live AND type = 'decision'
                   AND kind = ?2 AND id NOT IN (SELECT value FROM json_each(?3))"""
    sql = f"""SELECT data FROM entries WHERE {_IS_AUDIT} AND {_SITUATION} NOT IN ({answered})
              ORDER BY at, id"""
    rows = log.query(sql, fire_class, case_class, as_json(log.withdrawn()))
    return [decode_entry(data) for (data,) in rows]


def cited_audits(log: Log, fire_class: str, *, ignoring: str) -> list[Entry]:
    """Return the audited fires that a live decision names in its refs, oldest first.

    :param ignoring: A class of decision that does not count, as corrections do not.
    """
    cited = """SELECT target FROM cites CROSS JOIN entries ON n = entry
               WHERE target GLOB 'd-*' AND field = 'refs' AND type = 'decision'
               AND kind NOT IN (?2, 'correction') AND id NOT IN (SELECT value FROM json_each(?3))"""
    sql = f"SELECT data FROM entries WHERE id IN ({cited}) AND +({_IS_AUDIT}) ORDER BY at, id"
    rows = log.query(sql, fire_class, ignoring, as_json(log.withdrawn()))
    return [decode_entry(data) for (data,) in rows]
