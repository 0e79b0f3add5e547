# TAPE's ensemble, of the sources that the data set has. bow stands in where there is no text.
sources: [text, bow, explanations, predictions]
if_present: true
