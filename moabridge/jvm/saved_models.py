"""Loads the model that a `file:` option names, with only the classes that models need."""

import re
from pathlib import Path

import jpype

from moabridge.errors import DataError
from moabridge.jvm import catalog, settings
from moabridge.jvm.runtime import Java, java_class

# The classes that MOA's models are made of. Any other could run code while it loads.
_MODEL_CLASSES = (
    r"(?:moa|com\.yahoo\.labs\.samoa|com\.github\.javacliparser|weka|meka|Jama)\.[\w.$]+"
    r"|(?:org\.apache\.commons\.math3|no\.uib\.cipr\.matrix|com\.google\.common\.collect)\.[\w.$]+"
    r"|java\.(?:lang|math|util|util\.concurrent(?:\.atomic|\.locks)?)\.[\w$]+|java\.io\.File"
    r"|boolean|int|long|float|double"
)


def load_model(path: Path, option: Java) -> Java:
    if not path.is_file():
        raise DataError("no such file", path)
    extensions = [name for jar in settings.current().jars for name in catalog.class_names_in(jar)]
    allowed = "|".join(
        [_MODEL_CLASSES, *(rf"{re.escape(name)}(?:\$[\w$]+)?" for name in extensions)]
    )
    model_input = java_class("moabridge.ModelInput")
    try:
        with java_class("java.io.FileInputStream")(str(path)) as file:
            unzipped = java_class("java.util.zip.GZIPInputStream")(file)
            model = model_input(unzipped, allowed).readObject()
    except jpype.JException as error:
        refused = model_input.REFUSED in str(error)
        problem = "not loaded" if refused else "not a model that this MOA can load"
        raise DataError(f"{problem}: {error.getMessage() or error}", path) from None
    if not option.getRequiredType().isInstance(model):
        raise DataError(f"holds no {option.getRequiredType().getSimpleName()}", path)
    return model
