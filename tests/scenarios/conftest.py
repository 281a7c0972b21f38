from pathlib import Path

import pytest
import scenariogeneration
import xmlschema


@pytest.fixture(scope="session")
def standard():
    """ASAM's XML schema for OpenSCENARIO 1.3."""
    return xmlschema.XMLSchema(Path(scenariogeneration.__file__).parents[1] / "schemas/OpenSCENARIO_1_3_1.xsd")
