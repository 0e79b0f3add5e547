name: setfit
about: The SetFit library, for comparison. Needs the extra `peers`
runs:
  stc: {source: "peers.setfit_library:SetFitLibrary", graph: none, needs: {encoder: true}}

steps: 1000  # of 16 pairs each
pairs: 20    # like and unlike pairs for each text, of which the steps draw
