"""Real certificates, from an authority of the test's own."""

import ssl

import trustme


def write_certificate(folder, name="127.0.0.1", *, authority=None, **options):
    """Write an authority and a certificate from it, and return the settings that name them."""
    folder.mkdir(exist_ok=True)
    authority = authority or trustme.CA()
    certificate = authority.issue_cert(name, **options)
    blobs = {
        "ca": authority.cert_pem,
        "cert": certificate.cert_chain_pems[0],
        "key": certificate.private_key_pem,
    }
    for kind, blob in blobs.items():
        blob.write_to_path(folder / f"{kind}.pem")
    return {f"tls_{kind}_file": folder / f"{kind}.pem" for kind in blobs}


def trusting(authority):
    authority.configure_trust(context := ssl.create_default_context())
    return context
