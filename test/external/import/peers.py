"""Runs another tool's checks in the current folder, and writes each one's verdict to verdicts.json."""

import json
import sys
from pathlib import Path


def database():
    import duckdb

    connection = duckdb.connect("shop.duckdb")
    connection.execute(Path("setup.sql").read_text())
    return connection


def load():
    database().close()
    return {}


def sodacl():
    from soda.scan import Scan

    scan = Scan()
    scan.disable_telemetry()
    scan.add_duckdb_connection(database())
    scan.set_data_source_name("duckdb")
    scan.add_sodacl_yaml_file("checks.yml")
    scan.execute()
    print(scan.get_error_logs_text() or "", file=sys.stderr)
    return {check["name"]: check["outcome"] for check in scan.get_scan_results()["checks"]}


def soda():
    from soda_core.contracts import verify_contract_locally

    load()
    words = {"PASSED": "pass", "WARN": "warn", "FAILED": "fail"}
    verdicts = {}
    for path in sorted(Path().glob("*.contract.yml")):
        session = verify_contract_locally(data_source_file_path="source.yml", contract_file_path=str(path))
        print(session.get_errors_str(), file=sys.stderr)
        for contract in session.contract_verification_results:
            for result in contract.check_results:
                verdicts[result.check.name] = words.get(result.outcome.name)
    return verdicts


def gx():
    import great_expectations
    import pandas

    context = great_expectations.get_context(mode="ephemeral")
    asset = context.data_sources.add_pandas("frames").add_dataframe_asset("rows")
    whole = asset.add_batch_definition_whole_dataframe("all")
    tables = json.loads(Path("rows.json").read_text())
    verdicts = {}
    for path in sorted(Path().glob("*.suite.json")):
        written = json.loads(path.read_text())
        frame = pandas.DataFrame(tables["rows"][written["name"]], columns=tables["columns"])
        suite = great_expectations.ExpectationSuite(**written)
        for result in whole.get_batch({"dataframe": frame}).validate(suite).results:
            raised = "exception_traceback" in str(result.exception_info) and "Traceback" in str(result.exception_info)
            verdicts[result.expectation_config.description] = None if raised else "pass" if result.success else "fail"
    return verdicts


Path("verdicts.json").write_text(json.dumps({"load": load, "sodacl": sodacl, "soda": soda, "gx": gx}[sys.argv[1]]()))
