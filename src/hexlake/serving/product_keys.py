"""Products as the online store holds them. sql/online/lookup.sql gives the reason."""

import hashlib

from hexlake.base.names import is_name


def product_key(product: str) -> str:
    return product if is_name(product) else hashlib.sha256(product.encode()).hexdigest()
