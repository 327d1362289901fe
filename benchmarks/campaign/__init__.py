"""A seeded pump station that drives the playbook API. See docs/playbook-results.md.

It is judged on the conditions of the campaign that Agentic Stream published, where learned rules
left 76% of the model's calls. The plant and the reasoner differ, so the figures are not like for
like.

A run lasts 30 hours, with six faults and one harmless look-alike. The pumps' normals vary by 10%
and the faults' sizes by 30%, and 3% of acknowledgements are lost. In each learning run one worn
pump runs hot, and the reasoner hides its fault by reducing the load. The reasoner calls drift
bearing wear until the repair has not helped. Given the slope, it then knows drift on that pump at
once.

Every arm shares a warm-up run and seven learning runs. Three held-out runs follow, with the same
faults and noise in every arm, and nothing new is proposed in them. A last run has vibration probes
that read 10% higher, and a new kind digest.

The static arm has two thresholds that were written beforehand. The careful approver takes only the
proposals with no disagreement and no caution. A rule's answer is right if it names the real fault.
"""
