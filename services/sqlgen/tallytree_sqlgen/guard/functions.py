"""The functions that a query may call: those that calculate from their arguments or the clock."""

import re
from itertools import pairwise

from sqlglot import Dialect, TokenType, exp

from tallytree_sqlgen.guard.refusal import refused

_EVERYWHERE = """
    avg count max min sum
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank
    row_number
    coalesce nullif
    concat concat_ws length lower ltrim octet_length replace rtrim substr substring trim upper
    abs acos asin atan atan2 ceil ceiling cos degrees exp floor ln log log10 mod pi pow power
    radians round sign sin sqrt tan
    current_date current_time current_timestamp date
"""
_BEYOND_SQLITE = """
    stddev stddev_pop stddev_samp var_pop var_samp variance percentile_cont percentile_disc
    cast extract greatest least now
    ascii char_length character_length left lpad md5 position regexp_replace reverse right rpad
"""
_POSTGRES_AND_DUCKDB = """
    array_agg bool_and bool_or corr covar_pop covar_samp grouping mode regr_intercept regr_r2
    regr_slope string_agg
    chr split_part starts_with strpos translate cbrt random trunc
    age date_part date_trunc make_date make_time make_timestamp timezone to_timestamp
"""
_OWN = {
    "sqlite": """
        group_concat string_agg total if ifnull iif typeof
        char format glob hex instr like printf quote unicode log2 random trunc
        datetime julianday strftime time timediff unixepoch
        -> ->> json json_array json_array_length json_extract json_group_array json_group_object
        json_object json_type json_valid
    """,
    "duckdb": f"""{_BEYOND_SQLITE} {_POSTGRES_AND_DUCKDB}
        any_value approx_count_distinct arg_max arg_min count_if first last listagg max_by median
        min_by quantile quantile_cont quantile_disc if ifnull try try_cast typeof isfinite isnan
        contains ends_with format instr printf regexp_extract regexp_full_match regexp_matches
        strip_accents log2
        date_add date_diff date_sub datediff day dayname dayofmonth dayofweek dayofyear epoch
        epoch_ms hour isodow isoyear last_day minute month monthname quarter second strftime
        strptime time_bucket to_days to_hours to_minutes to_months to_seconds to_weeks to_years
        today try_strptime week weekday weekofyear year yearweek
        json_array_length json_extract json_extract_string json_type json_valid
    """,
    "postgres": f"""{_BEYOND_SQLITE} {_POSTGRES_AND_DUCKDB}
        every btrim initcap regexp_match div width_bucket
        date_bin make_interval to_char to_date to_number
        json_array_length json_extract_path json_extract_path_text json_typeof jsonb_array_length
        jsonb_extract_path jsonb_extract_path_text jsonb_typeof
    """,
    "mysql": f"""{_BEYOND_SQLITE}
        group_concat median std convert if ifnull isnull
        field format instr lcase locate regexp_instr regexp_like regexp_substr substring_index ucase
        log2 rand truncate
        adddate curdate curtime date_add date_format date_sub datediff day dayname dayofmonth
        dayofweek dayofyear from_days from_unixtime hour last_day makedate minute month monthname
        quarter second str_to_date subdate time time_to_sec timediff timestamp timestampadd
        timestampdiff to_days unix_timestamp utc_date utc_timestamp week weekday weekofyear year
        yearweek
        json_extract json_length json_type json_unquote json_valid json_value
    """,
    "trino": f"""{_BEYOND_SQLITE}
        any_value approx_distinct approx_percentile arbitrary array_agg bool_and bool_or corr
        count_if covar_pop covar_samp every geometric_mean grouping listagg max_by min_by
        regr_intercept regr_slope if try try_cast typeof is_finite is_nan
        chr codepoint format regexp_extract regexp_like split_part starts_with strpos translate
        cbrt log2 rand random truncate width_bucket
        at_timezone date_add date_diff date_format date_parse date_trunc day day_of_month
        day_of_week day_of_year dow doy format_datetime from_iso8601_date from_iso8601_timestamp
        from_unixtime hour last_day_of_month minute month quarter second to_iso8601 to_unixtime
        week week_of_year with_timezone year year_of_week yow
        array_join cardinality contains element_at
        json_array_length json_extract json_extract_scalar json_format json_parse json_size
    """,
}
FUNCTIONS = {name: frozenset(f"{_EVERYWHERE} {own}".split()) for name, own in _OWN.items()}

# The keywords and types that a parenthesis may follow.
_SYNTAX = """
    all and any as between by case cube distinct div else except exclude exists filter for from
    group having ilike in intersect interval is join lateral like limit materialized not offset
    on or over qualify rollup select sets some then union using values when where zone
    binary char datetime decimal numeric time timestamp timestamptz varchar
"""
_NO_CALL = frozenset(_SYNTAX.split())


def not_allowed(name: str) -> str:
    return f"The function {name}() is not allowed here. Do without it."


def check_calls(tree: exp.Expr, dialect: str) -> None:
    """Reads the names from the text, since sqlglot has names of its own for what it knows."""
    tree = tree.copy()
    for alias in tree.find_all(exp.TableAlias):
        alias.set("columns", None)
    for clause in tree.find_all(exp.With):
        # Or sqlglot would list the columns again for Trino, which would read as a call.
        clause.set("recursive", False)
    tokens = Dialect.get_or_raise(dialect).tokenize(tree.sql(dialect, copy=False, comments=False))
    for token, following in pairwise(tokens):
        if following.token_type != TokenType.L_PAREN:
            continue
        name = token.text.lower()
        if token.token_type == TokenType.IDENTIFIER:
            raise refused(not_allowed(f'"{token.text}"'))
        if re.search(r"\w", name) and not (
            name in FUNCTIONS[dialect] or name.split()[-1] in _NO_CALL
        ):
            raise refused(not_allowed(name))
