"""Verifies every contract in one process. Soda's own command would start a process for each."""
import glob
import json

from soda_core.contracts import verify_contract_locally

statuses = []
for path in sorted(glob.glob("contracts/*.yml")):
    session = verify_contract_locally(data_source_file_path="source.yml", contract_file_path=path)
    for contract in session.contract_verification_results:
        statuses += [(result.check.name, result.outcome.name) for result in contract.check_results]
print(json.dumps(statuses))
