from tallytree_sqlgen.semantics.layer import read_layer


def apply_layer(catalog, text):
    return read_layer(catalog, text).catalog
