"""Named groups of specimens, such as species: their barcode gaps, monophyly and strays."""
