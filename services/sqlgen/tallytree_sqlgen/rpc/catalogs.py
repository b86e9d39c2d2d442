"""Sources and catalogs as messages."""

from collections import defaultdict

from tallytree.common.v1 import common_pb2
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.clock import to_timestamp
from tallytree_runtime.paging import Paged
from tallytree_sqlgen.catalog.listing import SAMPLE_VALUES
from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.sources.model import Source


def source_to_proto(source: Source) -> pb.Source:
    return pb.Source(
        source_id=source.source_id,
        name=source.name,
        kind=source.kind,
        location=source.location,
        shared=source.shared,
        is_default=source.is_default,
        create_time=to_timestamp(source.created_at),
        notes=source.notes,
        uploaded=source.upload is not None,
        size_bytes=source.upload.size_bytes if source.upload else 0,
    )


def options_from_proto(given: pb.FileOptions) -> FileOptions:
    return FileOptions(
        date_order=given.date_order,
        decimal_separator=given.decimal_separator,
        encoding=given.encoding,
        delimiter=given.delimiter,
    )


def catalog_to_proto(catalog: Catalog, tables: Paged[Table]) -> pb.GetCatalogResponse:
    relationships, metrics = defaultdict(list), defaultdict(list)
    for link in catalog.relationships:
        relationships[link.table].append(
            pb.Relationship(
                name=link.name,
                columns=link.columns,
                target_table=link.target,
                target_columns=link.target_columns,
                inferred=link.inferred,
            )
        )
    for metric in catalog.metrics:
        metrics[metric.table].append(pb.Metric(name=metric.name, definition=metric.definition))
    return pb.GetCatalogResponse(
        tables=[
            pb.CatalogTable(
                name=table.name,
                row_count=table.row_count,
                columns=map(_column, table.columns),
                primary_key=table.primary_key,
                relationships=relationships[table.name],
                metrics=metrics[table.name],
                restricted=catalog.is_restricted(table.name),
            )
            for table in tables.items
        ],
        fingerprint=catalog.fingerprint,
        dialect=catalog.dialect,
        next_page_token=tables.next_token,
    )


def _column(column: Column) -> pb.CatalogColumn:
    return pb.CatalogColumn(
        name=column.name,
        type=common_pb2.ValueType.Value(f"VALUE_TYPE_{column.type.upper()}"),
        role=pb.ColumnRole.Value(f"COLUMN_ROLE_{column.role.upper()}"),
        sample_values=column.values[:SAMPLE_VALUES],
    )
