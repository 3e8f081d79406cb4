"""The tolerant parsing behind `json_records.read_records`. No other module should import this package.

People gzip, indent and re-encode logs, and docs/log-format.md promises that such files still read. `envelope`
undoes the compression and the encoding, `scanner` finds and parses the JSON objects, and `limits` holds the
bounds that both keep to. None of them knows what a record means.
"""
