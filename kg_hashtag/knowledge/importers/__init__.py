"""Files of knowledge become tables here. Only this package needs rdflib and owlready2."""
