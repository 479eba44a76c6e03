BEGIN TRANSACTION;
CREATE TABLE agents (
	id INTEGER NOT NULL, 
	testbed_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	token_id INTEGER, 
	pull_requests BOOLEAN NOT NULL, 
	seen_at DATETIME NOT NULL, 
	CONSTRAINT pk_agents PRIMARY KEY (id), 
	CONSTRAINT fk_agents_testbed_id FOREIGN KEY(testbed_id) REFERENCES testbeds (id), 
	CONSTRAINT uq_agents_testbed_id_name UNIQUE (testbed_id, name)
);
INSERT INTO "agents" VALUES(1,1,'one',3,1,'2026-12-25 17:27:43.913853');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE alerts (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	commit_id INTEGER NOT NULL, 
	kind VARCHAR(20) NOT NULL, 
	first_id INTEGER, 
	last_id INTEGER, 
	standing VARCHAR(20) NOT NULL, 
	note TEXT NOT NULL, 
	verdict VARCHAR(20) NOT NULL, 
	sentence TEXT NOT NULL, 
	cases JSON NOT NULL, 
	ratio DOUBLE, 
	low DOUBLE, 
	high DOUBLE, 
	fixed_by_id INTEGER, 
	partial_fix TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_alerts PRIMARY KEY (id), 
	CONSTRAINT fk_alerts_commit_id FOREIGN KEY(commit_id) REFERENCES commits (id), 
	CONSTRAINT fk_alerts_first_id FOREIGN KEY(first_id) REFERENCES commits (id), 
	CONSTRAINT fk_alerts_fixed_by_id FOREIGN KEY(fixed_by_id) REFERENCES commits (id), 
	CONSTRAINT fk_alerts_last_id FOREIGN KEY(last_id) REFERENCES commits (id), 
	CONSTRAINT fk_alerts_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "alerts" VALUES(1,1,4,'commit',NULL,NULL,'confirmed','','slower','decode is 3.1x slower (3.0x to 3.2x): 8.00 ms → 24.8 ms.','["decode"]',3.1,3.03921568627450966459e+00,3.16200000000000036592e+00,6,'','2026-12-25 17:27:39.258232');
INSERT INTO "alerts" VALUES(2,1,6,'commit',NULL,NULL,'confirmed','','faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','["decode"]',3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,NULL,'','2026-12-25 17:27:39.962022');
INSERT INTO "alerts" VALUES(3,1,17,'step',17,17,'suspect','','slower','prefill is 3.1x slower (3.1x to 3.1x): 8.01 ms → 25.0 ms.','["prompt"]',3.125,3.12188123752495,3.12812500000000026645e+00,NULL,'','2026-12-25 17:27:43.229708');
CREATE TABLE aliases (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	old_name TEXT NOT NULL, 
	new_name TEXT NOT NULL, 
	CONSTRAINT pk_aliases PRIMARY KEY (id), 
	CONSTRAINT fk_aliases_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "aliases" VALUES(1,1,'case','prefill','prompt');
CREATE TABLE bisections (
	id INTEGER NOT NULL, 
	testbed_id INTEGER NOT NULL, 
	alert_id INTEGER, 
	good TEXT NOT NULL, 
	bad TEXT NOT NULL, 
	cases JSON NOT NULL, 
	pull BOOLEAN NOT NULL, 
	started_by TEXT NOT NULL, 
	state VARCHAR(20) NOT NULL, 
	sentence TEXT NOT NULL, 
	commits JSON NOT NULL, 
	report JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_bisections PRIMARY KEY (id), 
	CONSTRAINT fk_bisections_alert_id FOREIGN KEY(alert_id) REFERENCES alerts (id), 
	CONSTRAINT fk_bisections_testbed_id FOREIGN KEY(testbed_id) REFERENCES testbeds (id)
);
INSERT INTO "bisections" VALUES(1,1,NULL,'83aaae1250e7d0573ee73438f54c236fac280df5','5294085a1e364dddba07d7e2660cba3049a66fcc','[]',0,'Test','found','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms. First faster commit: 5294085, “Commit 1” (99.6% sure).','[["5294085a1e364dddba07d7e2660cba3049a66fcc", ["9972b4a563fbac28e37927d2628a9559ffcf6fa1"], "Commit 1", "Test"], ["9972b4a563fbac28e37927d2628a9559ffcf6fa1", ["83aaae1250e7d0573ee73438f54c236fac280df5"], "Commit 0", "Test"]]','{"state": "found", "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms. First faster commit: 5294085, \u201cCommit 1\u201d (99.6% sure).", "good": "83aaae1250e7d0573ee73438f54c236fac280df5", "bad": "5294085a1e364dddba07d7e2660cba3049a66fcc", "culprit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "candidates": ["5294085a1e364dddba07d7e2660cba3049a66fcc"], "confidence": 0.9963683559572077, "steps": [{"culprit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "candidates": ["5294085a1e364dddba07d7e2660cba3049a66fcc"], "confidence": 0.9963683559572077, "base": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "merge": null, "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms. First faster commit: 5294085, \u201cCommit 1\u201d (99.6% sure).", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "faster", "ratio": 0.3225806451612903, "low": 0.31625553447185323, "high": 0.32903225806451614, "sensitivity": 5.0, "base": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "before": 8.0, "after": 2.5806451612903225, "base_samples": [8.0, 8.0, 8.0], "head_samples": [2.5806451612903225, 2.5806451612903225, 2.5806451612903225], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "probe": 2, "explanations": [], "reproduce": "laptime compare 9972b4a563fb 5294085a1e36 --only decode --sensitivity 5 --testbed cpu"}], "commits": [{"commit": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "title": "Commit 0", "author": "Test", "probability": 0.0002448129095210898, "broken": false, "merge": null}, {"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "title": "Commit 1", "author": "Test", "probability": 0.9963683559572077, "broken": false, "merge": null}], "probes": [{"purpose": "ends", "base": "83aaae1250e7d0573ee73438f54c236fac280df5", "head": "5294085a1e364dddba07d7e2660cba3049a66fcc", "cases": [], "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms.", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "faster", "ratio": 0.3225806451612903, "low": 0.31625553447185323, "high": 0.32903225806451614, "sensitivity": 5.0, "base": "83aaae1250e7d0573ee73438f54c236fac280df5", "before": 8.0, "after": 2.5806451612903225, "base_samples": [8.0, 8.0, 8.0], "head_samples": [2.5806451612903225, 2.5806451612903225, 2.5806451612903225], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "job": 7}, {"purpose": "search", "base": "83aaae1250e7d0573ee73438f54c236fac280df5", "head": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "cases": ["decode"], "sentence": "No change: a difference of 5% is ruled out in 1 series.", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "same", "ratio": 1.0, "low": 0.9803921568627451, "high": 1.02, "sensitivity": 5.0, "base": "83aaae1250e7d0573ee73438f54c236fac280df5", "before": 8.0, "after": 8.0, "base_samples": [8.0, 8.0, 8.0], "head_samples": [8.0, 8.0, 8.0], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "job": 8}, {"purpose": "confirm", "base": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "head": "5294085a1e364dddba07d7e2660cba3049a66fcc", "cases": ["decode"], "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms.", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "faster", "ratio": 0.3225806451612903, "low": 0.31625553447185323, "high": 0.32903225806451614, "sensitivity": 5.0, "base": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "before": 8.0, "after": 2.5806451612903225, "base_samples": [8.0, 8.0, 8.0], "head_samples": [2.5806451612903225, 2.5806451612903225, 2.5806451612903225], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "job": 9}]}','2026-12-25 17:27:40.542237');
CREATE TABLE changes (
	id INTEGER NOT NULL, 
	series_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	base_id INTEGER NOT NULL, 
	commit_id INTEGER NOT NULL, 
	last_id INTEGER NOT NULL, 
	narrowed_first_id INTEGER, 
	narrowed_last_id INTEGER, 
	"before" DOUBLE, 
	"after" DOUBLE, 
	ratio DOUBLE, 
	low DOUBLE, 
	high DOUBLE, 
	worse BOOLEAN NOT NULL, 
	standing VARCHAR(20) NOT NULL, 
	paired BOOLEAN NOT NULL, 
	decision TEXT NOT NULL, 
	versions JSON NOT NULL, 
	alert_id INTEGER, 
	job_id INTEGER, 
	fixed_by_id INTEGER, 
	CONSTRAINT pk_changes PRIMARY KEY (id), 
	CONSTRAINT fk_changes_alert_id FOREIGN KEY(alert_id) REFERENCES alerts (id), 
	CONSTRAINT fk_changes_base_id FOREIGN KEY(base_id) REFERENCES commits (id), 
	CONSTRAINT fk_changes_commit_id FOREIGN KEY(commit_id) REFERENCES commits (id), 
	CONSTRAINT fk_changes_fixed_by_id FOREIGN KEY(fixed_by_id) REFERENCES commits (id), 
	CONSTRAINT fk_changes_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE SET NULL, 
	CONSTRAINT fk_changes_last_id FOREIGN KEY(last_id) REFERENCES commits (id), 
	CONSTRAINT fk_changes_narrowed_first_id FOREIGN KEY(narrowed_first_id) REFERENCES commits (id), 
	CONSTRAINT fk_changes_narrowed_last_id FOREIGN KEY(narrowed_last_id) REFERENCES commits (id), 
	CONSTRAINT fk_changes_series_id FOREIGN KEY(series_id) REFERENCES series (id)
);
INSERT INTO "changes" VALUES(1,2,'step',16,17,17,NULL,NULL,8.008,25.025,3.125,3.12188123752495,3.12812500000000026645e+00,1,'suspect',0,'','[]',3,NULL,NULL);
CREATE TABLE checks (
	job_id INTEGER NOT NULL, 
	start_id INTEGER NOT NULL, 
	origin_id INTEGER NOT NULL, 
	rolling BOOLEAN NOT NULL, 
	carried JSON NOT NULL, 
	onward JSON, 
	CONSTRAINT pk_checks PRIMARY KEY (job_id), 
	CONSTRAINT fk_checks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_checks_origin_id FOREIGN KEY(origin_id) REFERENCES commits (id), 
	CONSTRAINT fk_checks_start_id FOREIGN KEY(start_id) REFERENCES commits (id)
);
INSERT INTO "checks" VALUES(3,2,2,1,'{}',NULL);
INSERT INTO "checks" VALUES(6,2,2,1,'{}','{"1": [0.0, 0.0]}');
CREATE TABLE commits (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	parent TEXT, 
	position INTEGER, 
	"plan" VARCHAR(20) NOT NULL, 
	title TEXT NOT NULL, 
	author TEXT NOT NULL, 
	date DATETIME, 
	CONSTRAINT pk_commits PRIMARY KEY (id), 
	CONSTRAINT fk_commits_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT uq_commits_project_id_sha UNIQUE (project_id, sha)
);
INSERT INTO "commits" VALUES(1,1,'27254672b43667c627c4d7553265e881b1461eaa',NULL,0,'history','Start','Test','2026-12-25 17:27:37.000000');
INSERT INTO "commits" VALUES(2,1,'bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c','27254672b43667c627c4d7553265e881b1461eaa',1,'history','Configure','Test','2026-12-25 17:27:38.000000');
INSERT INTO "commits" VALUES(3,1,'a55f7c36563580494d349549d6c1b928d9d30cb0','bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c',2,'measure','Change','Test','2026-12-25 17:27:38.000000');
INSERT INTO "commits" VALUES(4,1,'83aaae1250e7d0573ee73438f54c236fac280df5','a55f7c36563580494d349549d6c1b928d9d30cb0',3,'measure','Upgrade the kernel: é, '' and \','Test','2026-12-25 17:27:38.000000');
INSERT INTO "commits" VALUES(5,1,'9972b4a563fbac28e37927d2628a9559ffcf6fa1','83aaae1250e7d0573ee73438f54c236fac280df5',4,'measure','Commit 0','Test','2026-12-25 17:27:39.000000');
INSERT INTO "commits" VALUES(6,1,'5294085a1e364dddba07d7e2660cba3049a66fcc','9972b4a563fbac28e37927d2628a9559ffcf6fa1',5,'measure','Commit 1','Test','2026-12-25 17:27:39.000000');
INSERT INTO "commits" VALUES(7,1,'f9d12de761d252733496d76ffad5c6ca5403450b','5294085a1e364dddba07d7e2660cba3049a66fcc',6,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(8,1,'e32ee1f36ef56be2f87a5fed95d82fe777747821','f9d12de761d252733496d76ffad5c6ca5403450b',7,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(9,1,'6206fb162ff60de269d8259cfc70e88af22b07fa','e32ee1f36ef56be2f87a5fed95d82fe777747821',8,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(10,1,'f5de7d4e0c64459665adde14bea4f28e39d963b8','6206fb162ff60de269d8259cfc70e88af22b07fa',9,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(11,1,'211f11ccf46d5db5a81c780b1e323199dc1c7af8','f5de7d4e0c64459665adde14bea4f28e39d963b8',10,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(12,1,'aa0a21bba306c37de8d41501b5c29f8e8a803081','211f11ccf46d5db5a81c780b1e323199dc1c7af8',11,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(13,1,'4fe792cca66dd36b37af0dc41431a6fcb506bf1c','aa0a21bba306c37de8d41501b5c29f8e8a803081',12,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(14,1,'644dcfbe9a8fd77f6a91ebbc20637a8d6a905cff','4fe792cca66dd36b37af0dc41431a6fcb506bf1c',13,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(15,1,'601f4a899c263718bdea819be4f413050352311c','644dcfbe9a8fd77f6a91ebbc20637a8d6a905cff',14,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(16,1,'c4d81943bd51938eff739ebf5a2e4c5e3cefcb08','601f4a899c263718bdea819be4f413050352311c',15,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(17,1,'89a4aebd7b56bd8a6aff17e42a07964d626385ec','c4d81943bd51938eff739ebf5a2e4c5e3cefcb08',16,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(18,1,'e2e22af37aff1ec1280329a1c6f58a2901ea0b30','89a4aebd7b56bd8a6aff17e42a07964d626385ec',17,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(19,1,'ce5220ecf31e57d4851fd8e9f0202941cb99a42c','e2e22af37aff1ec1280329a1c6f58a2901ea0b30',18,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(20,1,'1dcc2a5f3101ec5559e15cdb715576cecbfab9c9','ce5220ecf31e57d4851fd8e9f0202941cb99a42c',19,'unwatched','Document','Test','2026-12-25 17:27:41.000000');
INSERT INTO "commits" VALUES(21,1,'cb105caf11bc0cde75bfadd54b78c521ee45369d','1dcc2a5f3101ec5559e15cdb715576cecbfab9c9',NULL,'history','Change','Test','2026-12-25 17:27:43.000000');
INSERT INTO "commits" VALUES(22,1,'f06c0f00071b4d567fc831dec46958b558b42d54','cb105caf11bc0cde75bfadd54b78c521ee45369d',NULL,'history','Change','Test','2026-12-25 17:27:44.000000');
CREATE TABLE comparisons (
	id INTEGER NOT NULL, 
	job_id INTEGER NOT NULL, 
	run_id INTEGER, 
	verdict VARCHAR(20) NOT NULL, 
	sentence TEXT NOT NULL, 
	header JSON NOT NULL, 
	CONSTRAINT pk_comparisons PRIMARY KEY (id), 
	CONSTRAINT fk_comparisons_job_id FOREIGN KEY(job_id) REFERENCES jobs (id), 
	CONSTRAINT fk_comparisons_run_id FOREIGN KEY(run_id) REFERENCES runs (id), 
	CONSTRAINT uq_comparisons_job_id UNIQUE (job_id)
);
INSERT INTO "comparisons" VALUES(1,1,1,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "a55f7c36563580494d349549d6c1b928d9d30cb0", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(2,2,2,'slower','decode is 3.1x slower (3.0x to 3.2x): 8.00 ms → 24.8 ms.','{"base": {"commit": "a55f7c36563580494d349549d6c1b928d9d30cb0", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "83aaae1250e7d0573ee73438f54c236fac280df5", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 1.0, "findings": [], "explanations": [{"base": "a55f7c36563580494d349549d6c1b928d9d30cb0", "profiles": [], "files": ["engine/a.py"], "file_count": 1, "versions": []}], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(3,3,3,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "83aaae1250e7d0573ee73438f54c236fac280df5", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(4,4,4,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "83aaae1250e7d0573ee73438f54c236fac280df5", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(5,5,5,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(6,6,6,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(7,7,7,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "83aaae1250e7d0573ee73438f54c236fac280df5", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(8,8,8,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "83aaae1250e7d0573ee73438f54c236fac280df5", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(9,9,9,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(10,10,NULL,'wrong','sample gives wrong output: it broke.','{"base": {"commit": "1dcc2a5f3101ec5559e15cdb715576cecbfab9c9", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "cb105caf11bc0cde75bfadd54b78c521ee45369d", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
CREATE TABLE deliveries (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	outgoing BOOLEAN NOT NULL, 
	payload JSON NOT NULL, 
	state VARCHAR(20) NOT NULL, 
	tries INTEGER NOT NULL, 
	due_at DATETIME NOT NULL, 
	holder TEXT, 
	held_until DATETIME NOT NULL, 
	remote_id TEXT, 
	error TEXT NOT NULL, 
	changed_at DATETIME NOT NULL, 
	CONSTRAINT pk_deliveries PRIMARY KEY (id), 
	CONSTRAINT fk_deliveries_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT uq_deliveries_project_id_key UNIQUE (project_id, "key")
);
INSERT INTO "deliveries" VALUES(1,1,'pull 1',0,'{"number": 1, "cause": "82d5f151-de4a-4933-930b-cfba449835eb"}','done',0,'2026-12-25 17:27:44.278685',NULL,'2026-12-25 17:27:44.792245',NULL,'','2026-12-25 17:27:44.792252');
INSERT INTO "deliveries" VALUES(2,1,'status cb105caf11bc0cde75bfadd54b78c521ee45369d',1,'{"commit": "cb105caf11bc0cde75bfadd54b78c521ee45369d", "places": [{"pull": 1, "ref": "topic-1"}], "name": "laptime/engine", "state": "failure", "description": "Wrong output: sample gives wrong output: it broke.", "text": "\u274c **Wrong output:** sample gives wrong output: it broke.\n\n| Case | Before | After | Change |\n| :-- | --: | --: | :-- |\n| `sample` |  |  | **wrong**: it broke |\n| `decode` | 8.00 ms | 24.8 ms | **3.1x slower** (3.0x to 3.2x) |\n\nThis hits sample; it also slows decode.\n\nTo reproduce it:\n\n ```sh\n git fetch origin cb105caf11bc0cde75bfadd54b78c521ee45369d\n laptime compare 1dcc2a5f3101 cb105caf11bc --only sample --sensitivity 5 --testbed cpu\n ```\n\n<details><summary>Logs</summary>\n\n`sample`\n\n ```text\n Traceback: boom\n ```\n\n</details>\n\n<sub>Laptime \u00b7 cb105caf11 against 1dcc2a5f31 on `cpu` \u00b7 [details](<https://laptime.invalid/projects/engine/reviews/1>)</sub>", "url": "https://laptime.invalid/projects/engine/reviews/1"}','done',0,'2026-12-25 17:27:44.009014',NULL,'2026-12-25 17:27:44.141180',NULL,'','2026-12-25 17:27:44.141188');
INSERT INTO "deliveries" VALUES(3,1,'comment 1',1,'{"number": 1, "text": "\u23f3 **Measuring:** waiting for cpu. <sub>Laptime \u00b7 f06c0f0007 against 1dcc2a5f31 \u00b7 [details](<https://laptime.invalid/projects/engine/reviews/2>)</sub>"}','done',0,'2026-12-25 17:27:44.769575',NULL,'2026-12-25 17:27:44.809841','8589934595','','2026-12-25 17:27:44.809846');
INSERT INTO "deliveries" VALUES(4,1,'status f06c0f00071b4d567fc831dec46958b558b42d54',1,'{"commit": "f06c0f00071b4d567fc831dec46958b558b42d54", "places": [{"pull": 1, "ref": "topic-1"}], "name": "laptime/engine", "state": "pending", "description": "Measuring: waiting for cpu.", "text": "\u23f3 **Measuring:** waiting for cpu. <sub>Laptime \u00b7 f06c0f0007 against 1dcc2a5f31 \u00b7 [details](<https://laptime.invalid/projects/engine/reviews/2>)</sub>", "url": "https://laptime.invalid/projects/engine/reviews/2"}','done',0,'2026-12-25 17:27:44.780648',NULL,'2026-12-25 17:27:44.837464',NULL,'','2026-12-25 17:27:44.837469');
CREATE TABLE forges (
	project_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	api_url TEXT NOT NULL, 
	repository TEXT NOT NULL, 
	secret TEXT NOT NULL, 
	app TEXT, 
	webhook_secret TEXT NOT NULL, 
	chat_url TEXT NOT NULL, 
	dashboard TEXT NOT NULL, 
	connected_at DATETIME NOT NULL, 
	read_until DATETIME NOT NULL, 
	paused_until DATETIME NOT NULL, 
	problem TEXT NOT NULL, 
	CONSTRAINT pk_forges PRIMARY KEY (project_id), 
	CONSTRAINT fk_forges_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "forges" VALUES(1,'gitlab','http://127.0.0.1:39655/api/v4','team/engine','token-of-the-bot',NULL,'secret-of-the-webhook','http://127.0.0.1:39655/chat/secret-of-the-chat','https://laptime.invalid','2026-12-25 17:27:43.441434','2026-12-24 17:27:43.351868','2026-12-25 17:27:43.441441','');
CREATE TABLE jobs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	testbed_id INTEGER NOT NULL, 
	purpose TEXT NOT NULL, 
	base TEXT NOT NULL, 
	head_id INTEGER NOT NULL, 
	cases JSON NOT NULL, 
	state VARCHAR(20) NOT NULL, 
	priority INTEGER NOT NULL, 
	tries INTEGER NOT NULL, 
	progress TEXT NOT NULL, 
	log TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	changed_at DATETIME NOT NULL, 
	CONSTRAINT fk_jobs_head_id FOREIGN KEY(head_id) REFERENCES commits (id), 
	CONSTRAINT fk_jobs_testbed_id FOREIGN KEY(testbed_id) REFERENCES testbeds (id), 
	CONSTRAINT uq_jobs_head_id_testbed_id_purpose UNIQUE (head_id, testbed_id, purpose)
);
INSERT INTO "jobs" VALUES(1,1,'landed','bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c',3,'[]','done',30,1,'','','2026-12-25 17:27:38.494959','2026-12-25 17:27:38.638336');
INSERT INTO "jobs" VALUES(2,1,'landed','a55f7c36563580494d349549d6c1b928d9d30cb0',4,'[]','done',30,1,'','','2026-12-25 17:27:39.034235','2026-12-25 17:27:39.211150');
INSERT INTO "jobs" VALUES(3,1,'drift','bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c',4,'[]','done',30,1,'','','2026-12-25 17:27:39.067348','2026-12-25 17:27:39.739290');
INSERT INTO "jobs" VALUES(4,1,'landed','83aaae1250e7d0573ee73438f54c236fac280df5',5,'[]','done',30,1,'','','2026-12-25 17:27:39.615020','2026-12-25 17:27:39.869181');
INSERT INTO "jobs" VALUES(5,1,'landed','9972b4a563fbac28e37927d2628a9559ffcf6fa1',6,'[]','done',30,1,'','','2026-12-25 17:27:39.617393','2026-12-25 17:27:39.950038');
INSERT INTO "jobs" VALUES(6,1,'drift','bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c',6,'[]','done',30,1,'','','2026-12-25 17:27:40.148677','2026-12-25 17:27:40.233617');
INSERT INTO "jobs" VALUES(7,1,'probe cc6b9860cd1e0b1f','83aaae1250e7d0573ee73438f54c236fac280df5',6,'[]','done',20,1,'','','2026-12-25 17:27:40.587281','2026-12-25 17:27:40.684569');
INSERT INTO "jobs" VALUES(8,1,'probe 383b8aaa7eb8226c','83aaae1250e7d0573ee73438f54c236fac280df5',5,'["decode"]','done',20,1,'','','2026-12-25 17:27:40.706039','2026-12-25 17:27:40.768345');
INSERT INTO "jobs" VALUES(9,1,'probe d249276b0f7346aa','9972b4a563fbac28e37927d2628a9559ffcf6fa1',6,'["decode"]','done',20,1,'','','2026-12-25 17:27:40.779760','2026-12-25 17:27:40.870476');
INSERT INTO "jobs" VALUES(10,1,'pull f375e515d3700e4c','1dcc2a5f3101ec5559e15cdb715576cecbfab9c9',21,'[]','done',10,1,'','','2026-12-25 17:27:43.715427','2026-12-25 17:27:43.927679');
INSERT INTO "jobs" VALUES(11,1,'pull 63f41f41db4eb1f2','1dcc2a5f3101ec5559e15cdb715576cecbfab9c9',22,'[]','running',10,1,'Pair 3','','2026-12-25 17:27:44.732460','2026-12-25 17:27:44.889207');
CREATE TABLE leases (
	id INTEGER NOT NULL, 
	job_id INTEGER NOT NULL, 
	agent_id INTEGER NOT NULL, 
	token_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	workload TEXT NOT NULL, 
	state VARCHAR(20) NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_leases PRIMARY KEY (id), 
	CONSTRAINT fk_leases_agent_id FOREIGN KEY(agent_id) REFERENCES agents (id), 
	CONSTRAINT fk_leases_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_leases_token_id FOREIGN KEY(token_id) REFERENCES tokens (id)
);
INSERT INTO "leases" VALUES(1,1,1,3,'fa279aacb3d35785919122f1bfa99d5d7bb6ee7fbd82f38c9e93524c89d1c956','a55f7c36563580494d349549d6c1b928d9d30cb0','answered','2026-12-25 17:28:38.540489');
INSERT INTO "leases" VALUES(2,2,1,3,'025f08d1a3416b431225c26ec73f1731a0fd858bfc928412cf8997b168eebd34','83aaae1250e7d0573ee73438f54c236fac280df5','answered','2026-12-25 17:28:39.132073');
INSERT INTO "leases" VALUES(3,3,1,3,'777953ef647f49af7ee3362a1080a37fdb58a6595fdca8d8517cac16ddb7c171','5294085a1e364dddba07d7e2660cba3049a66fcc','answered','2026-12-25 17:28:39.697890');
INSERT INTO "leases" VALUES(4,4,1,3,'fb399bf48307bd8e81949ae56d75de6eecbab5c52ce1c95be45914c10161e809','5294085a1e364dddba07d7e2660cba3049a66fcc','answered','2026-12-25 17:28:39.813844');
INSERT INTO "leases" VALUES(5,5,1,3,'78aa771a315f887bbe0a5478aa52f8ef423f32dca80e04f0384c6b62aca16378','5294085a1e364dddba07d7e2660cba3049a66fcc','answered','2026-12-25 17:28:39.903590');
INSERT INTO "leases" VALUES(6,6,1,3,'e1b81280af264fff3e8e9339ec17288356ec9db3ed1ec4288584471037a2a084','5294085a1e364dddba07d7e2660cba3049a66fcc','answered','2026-12-25 17:28:40.191718');
INSERT INTO "leases" VALUES(7,7,1,3,'84586d356e237dba12bd0905e7ed5767b9b842f306644c728038f8529cd2f3b4','5294085a1e364dddba07d7e2660cba3049a66fcc','answered','2026-12-25 17:28:40.643356');
INSERT INTO "leases" VALUES(8,8,1,3,'8f9a2847138e63926a2bc085749104f338811345964dd21b3ddb61b08715b405','5294085a1e364dddba07d7e2660cba3049a66fcc','answered','2026-12-25 17:28:40.731640');
INSERT INTO "leases" VALUES(9,9,1,3,'40e9aabec2605690a046b5ee1056c1568c15176c4ecd8645e1b349a2ea1dcfc8','5294085a1e364dddba07d7e2660cba3049a66fcc','answered','2026-12-25 17:28:40.811237');
INSERT INTO "leases" VALUES(10,10,1,3,'86fe55546dc83542be1b2428498e34a7e6518ef3508df4341173f2d7c2394386','1dcc2a5f3101ec5559e15cdb715576cecbfab9c9','answered','2026-12-25 17:28:43.872750');
INSERT INTO "leases" VALUES(11,11,1,3,'d90d15170bff413055cfe20a75cadf80ec8b15115582aab66a57129fa21abce0','1dcc2a5f3101ec5559e15cdb715576cecbfab9c9','held','2026-12-25 17:28:44.945824');
CREATE TABLE links (
	digest TEXT NOT NULL, 
	project_id INTEGER, 
	scope VARCHAR(20) NOT NULL, 
	user_name TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_links PRIMARY KEY (digest), 
	CONSTRAINT fk_links_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "links" VALUES('aabfc2dc4a96e8ddc70624daaf357f7e119cd35186fcd9ad976f3a701f47765c',NULL,'read','Test','2026-12-26 17:27:45.180935');
CREATE TABLE moves (
	alert_id INTEGER NOT NULL, 
	series_id INTEGER NOT NULL, 
	comparison_id INTEGER NOT NULL, 
	fixed_by_id INTEGER, 
	remaining DOUBLE, 
	CONSTRAINT pk_moves PRIMARY KEY (alert_id, series_id), 
	CONSTRAINT fk_moves_alert_id FOREIGN KEY(alert_id) REFERENCES alerts (id), 
	CONSTRAINT fk_moves_comparison_id FOREIGN KEY(comparison_id) REFERENCES comparisons (id), 
	CONSTRAINT fk_moves_fixed_by_id FOREIGN KEY(fixed_by_id) REFERENCES commits (id), 
	CONSTRAINT fk_moves_series_id FOREIGN KEY(series_id) REFERENCES series (id)
);
INSERT INTO "moves" VALUES(1,1,2,6,NULL);
INSERT INTO "moves" VALUES(2,1,5,NULL,NULL);
CREATE TABLE outcomes (
	comparison_id INTEGER NOT NULL, 
	series_id INTEGER NOT NULL, 
	ordinal INTEGER NOT NULL, 
	gates BOOLEAN NOT NULL, 
	verdict VARCHAR(20) NOT NULL, 
	measured BOOLEAN NOT NULL, 
	broken BOOLEAN NOT NULL, 
	chained BOOLEAN NOT NULL, 
	ratio DOUBLE, 
	low DOUBLE, 
	high DOUBLE, 
	sensitivity DOUBLE NOT NULL, 
	base TEXT NOT NULL, 
	"before" DOUBLE, 
	"after" DOUBLE, 
	base_samples BLOB NOT NULL, 
	head_samples BLOB NOT NULL, 
	work JSON, 
	trouble JSON, 
	advice JSON, 
	CONSTRAINT pk_outcomes PRIMARY KEY (comparison_id, series_id), 
	CONSTRAINT fk_outcomes_comparison_id FOREIGN KEY(comparison_id) REFERENCES comparisons (id), 
	CONSTRAINT fk_outcomes_series_id FOREIGN KEY(series_id) REFERENCES series (id)
);
INSERT INTO "outcomes" VALUES(1,1,0,1,'same',1,0,1,1.0,9.80392156862745056677e-01,1.02,5.0,'bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(2,1,0,1,'slower',1,0,1,3.1,3.03921568627450966459e+00,3.16200000000000036592e+00,5.0,'a55f7c36563580494d349549d6c1b928d9d30cb0',8.0,24.8,X'000000000000204000000000000020400000000000002040',X'CDCCCCCCCCCC3840CDCCCCCCCCCC3840CDCCCCCCCCCC3840',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(3,1,0,1,'same',1,0,0,1.0,9.80392156862745056677e-01,1.02,5.0,'bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(4,1,0,1,'same',1,0,1,1.0,9.80392156862745056677e-01,1.02,5.0,'83aaae1250e7d0573ee73438f54c236fac280df5',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(5,1,0,1,'faster',1,0,1,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'9972b4a563fbac28e37927d2628a9559ffcf6fa1',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(6,1,0,1,'faster',1,0,0,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'bc33a1e0f7d3e84d1f9cdb288273cf1c493d482c',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(7,1,0,1,'faster',1,0,0,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'83aaae1250e7d0573ee73438f54c236fac280df5',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(8,1,0,1,'same',1,0,0,1.0,9.80392156862745056677e-01,1.02,5.0,'83aaae1250e7d0573ee73438f54c236fac280df5',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(9,1,0,1,'faster',1,0,0,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'9972b4a563fbac28e37927d2628a9559ffcf6fa1',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(10,1,0,1,'slower',1,0,0,3.1,3.03921568627450966459e+00,3.16200000000000036592e+00,5.0,'1dcc2a5f3101ec5559e15cdb715576cecbfab9c9',8.0,24.8,X'000000000000204000000000000020400000000000002040',X'CDCCCCCCCCCC3840CDCCCCCCCCCC3840CDCCCCCCCCCC3840',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(10,3,1,1,'wrong',0,1,0,NULL,NULL,NULL,5.0,'1dcc2a5f3101ec5559e15cdb715576cecbfab9c9',NULL,NULL,X'',X'',NULL,'{"side": "head", "reason": "it broke", "log": "Traceback: boom", "inherited": false}',NULL);
CREATE TABLE probes (
	job_id INTEGER NOT NULL, 
	bisection_id INTEGER NOT NULL, 
	purpose TEXT NOT NULL, 
	CONSTRAINT pk_probes PRIMARY KEY (job_id), 
	CONSTRAINT fk_probes_bisection_id FOREIGN KEY(bisection_id) REFERENCES bisections (id), 
	CONSTRAINT fk_probes_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "probes" VALUES(7,1,'ends');
INSERT INTO "probes" VALUES(8,1,'search');
INSERT INTO "probes" VALUES(9,1,'confirm');
CREATE TABLE projects (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	repo TEXT, 
	branch TEXT, 
	public BOOLEAN NOT NULL, 
	start INTEGER NOT NULL, 
	backfill_end INTEGER NOT NULL, 
	tip TEXT, 
	repo_problem TEXT, 
	config_problem TEXT, 
	anchor_problem TEXT, 
	config JSON, 
	polled_at DATETIME, 
	rewritten_at DATETIME, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_projects PRIMARY KEY (id), 
	CONSTRAINT uq_projects_name UNIQUE (name)
);
INSERT INTO "projects" VALUES(1,'engine','/srv/repo','main',0,2,3,'1dcc2a5f3101ec5559e15cdb715576cecbfab9c9',NULL,NULL,NULL,'{"paths": ["engine"], "drift_every": 2}','2026-12-25 17:27:44.531478',NULL,'2026-12-25 17:27:38.294308');
CREATE TABLE pulls (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	title TEXT NOT NULL, 
	author TEXT NOT NULL, 
	url TEXT NOT NULL, 
	state TEXT NOT NULL, 
	fork BOOLEAN NOT NULL, 
	updated_at DATETIME NOT NULL, 
	review_id INTEGER, 
	asked BOOLEAN NOT NULL, 
	globs JSON NOT NULL, 
	approved TEXT, 
	acceptance JSON, 
	told VARCHAR(20), 
	obeyed JSON NOT NULL, 
	bisection_id INTEGER, 
	CONSTRAINT pk_pulls PRIMARY KEY (id), 
	CONSTRAINT fk_pulls_bisection_id FOREIGN KEY(bisection_id) REFERENCES bisections (id), 
	CONSTRAINT fk_pulls_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT uq_pulls_project_id_number UNIQUE (project_id, number)
);
INSERT INTO "pulls" VALUES(1,1,1,'Speed up','stranger','http://127.0.0.1:39655/team/engine/-/merge_requests/1','open',0,'2026-12-25 17:27:46.000000',2,0,'[]',NULL,NULL,'wrong','[]',NULL);
CREATE TABLE results (
	run_id INTEGER NOT NULL, 
	series_id INTEGER NOT NULL, 
	commit_id INTEGER NOT NULL, 
	environment_sum INTEGER NOT NULL, 
	value DOUBLE NOT NULL, 
	work_bytes DOUBLE, 
	work_flops DOUBLE, 
	ordinal INTEGER NOT NULL, 
	gates BOOLEAN NOT NULL, 
	independent BOOLEAN NOT NULL, 
	uploaded BOOLEAN NOT NULL, 
	samples BLOB NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (run_id, series_id), 
	CONSTRAINT fk_results_run_id FOREIGN KEY(run_id) REFERENCES runs (id), 
	CONSTRAINT fk_results_series_id FOREIGN KEY(series_id) REFERENCES series (id)
);
INSERT INTO "results" VALUES(1,1,3,0,8.0,NULL,NULL,0,1,1,0,X'000000000000204000000000000020400000000000002040');
INSERT INTO "results" VALUES(2,1,4,0,24.8,NULL,NULL,0,1,1,0,X'CDCCCCCCCCCC3840CDCCCCCCCCCC3840CDCCCCCCCCCC3840');
INSERT INTO "results" VALUES(3,1,4,0,8.0,NULL,NULL,0,1,1,0,X'000000000000204000000000000020400000000000002040');
INSERT INTO "results" VALUES(4,1,5,0,8.0,NULL,NULL,0,1,1,0,X'000000000000204000000000000020400000000000002040');
INSERT INTO "results" VALUES(5,1,6,0,2.58064516129032250901e+00,NULL,NULL,0,1,1,0,X'A594524A29A50440A594524A29A50440A594524A29A50440');
INSERT INTO "results" VALUES(6,1,6,0,2.58064516129032250901e+00,NULL,NULL,0,1,1,0,X'A594524A29A50440A594524A29A50440A594524A29A50440');
INSERT INTO "results" VALUES(7,1,6,0,2.58064516129032250901e+00,NULL,NULL,0,1,1,0,X'A594524A29A50440A594524A29A50440A594524A29A50440');
INSERT INTO "results" VALUES(8,1,5,0,8.0,NULL,NULL,0,1,1,0,X'000000000000204000000000000020400000000000002040');
INSERT INTO "results" VALUES(9,1,6,0,2.58064516129032250901e+00,NULL,NULL,0,1,1,0,X'A594524A29A50440A594524A29A50440A594524A29A50440');
INSERT INTO "results" VALUES(10,2,7,705203516,8.0,NULL,NULL,0,1,0,1,X'2B8716D9CEF71F4000000000000020406ABC749318042040');
INSERT INTO "results" VALUES(11,2,8,705203516,8.008,NULL,NULL,0,1,0,1,X'E80B21E7FDFF1F406ABC749318042040DFF2583332082040');
INSERT INTO "results" VALUES(12,2,9,705203516,8.016,NULL,NULL,0,1,0,1,X'54C8957A16042040D578E9263108204056293DD34B0C2040');
INSERT INTO "results" VALUES(13,2,10,705203516,8.0,NULL,NULL,0,1,0,1,X'2B8716D9CEF71F4000000000000020406ABC749318042040');
INSERT INTO "results" VALUES(14,2,11,705203516,8.008,NULL,NULL,0,1,0,1,X'E80B21E7FDFF1F406ABC749318042040DFF2583332082040');
INSERT INTO "results" VALUES(15,2,12,705203516,8.016,NULL,NULL,0,1,0,1,X'54C8957A16042040D578E9263108204056293DD34B0C2040');
INSERT INTO "results" VALUES(16,2,13,705203516,8.0,NULL,NULL,0,1,0,1,X'2B8716D9CEF71F4000000000000020406ABC749318042040');
INSERT INTO "results" VALUES(17,2,14,705203516,8.008,NULL,NULL,0,1,0,1,X'E80B21E7FDFF1F406ABC749318042040DFF2583332082040');
INSERT INTO "results" VALUES(18,2,15,705203516,8.016,NULL,NULL,0,1,0,1,X'54C8957A16042040D578E9263108204056293DD34B0C2040');
INSERT INTO "results" VALUES(19,2,16,705203516,8.0,NULL,NULL,0,1,0,1,X'2B8716D9CEF71F4000000000000020406ABC749318042040');
INSERT INTO "results" VALUES(20,2,17,705203516,25.025,NULL,NULL,0,1,0,1,X'4ED1915CFEFF384066666666660639407DFB3A70CE0C3940');
INSERT INTO "results" VALUES(21,2,18,705203516,25.05,NULL,NULL,0,1,0,1,X'03098A1F63063940CDCCCCCCCC0C394096900F7A36133940');
INSERT INTO "results" VALUES(22,2,19,705203516,25.0,NULL,NULL,0,1,0,1,X'9A99999999F9384000000000000039406666666666063940');
INSERT INTO "results" VALUES(23,2,20,705203516,25.025,NULL,NULL,0,1,0,1,X'4ED1915CFEFF384066666666660639407DFB3A70CE0C3940');
CREATE TABLE review_jobs (
	id INTEGER NOT NULL, 
	review_id INTEGER NOT NULL, 
	job_id INTEGER NOT NULL, 
	problem TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_review_jobs PRIMARY KEY (id), 
	CONSTRAINT fk_review_jobs_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_review_jobs_review_id FOREIGN KEY(review_id) REFERENCES reviews (id)
);
INSERT INTO "review_jobs" VALUES(1,1,10,'','2026-12-25 17:27:43.721907');
INSERT INTO "review_jobs" VALUES(2,2,11,'','2026-12-25 17:27:44.735626');
CREATE TABLE reviews (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	pull_id INTEGER, 
	occasion VARCHAR(20) NOT NULL, 
	head TEXT NOT NULL, 
	base TEXT, 
	ref TEXT NOT NULL, 
	stage VARCHAR(20) NOT NULL, 
	reason TEXT NOT NULL, 
	changed_workload JSON NOT NULL, 
	waiting BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	verdict VARCHAR(20) NOT NULL, 
	summary TEXT NOT NULL, 
	comment TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_reviews PRIMARY KEY (id), 
	CONSTRAINT fk_reviews_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT fk_reviews_pull_id FOREIGN KEY(pull_id) REFERENCES pulls (id)
);
INSERT INTO "reviews" VALUES(1,1,1,'pull','cb105caf11bc0cde75bfadd54b78c521ee45369d','1dcc2a5f3101ec5559e15cdb715576cecbfab9c9','topic-1','started','','[]',0,'failure','wrong','Wrong output: sample gives wrong output: it broke.','❌ **Wrong output:** sample gives wrong output: it broke.

| Case | Before | After | Change |
| :-- | --: | --: | :-- |
| `sample` |  |  | **wrong**: it broke |
| `decode` | 8.00 ms | 24.8 ms | **3.1x slower** (3.0x to 3.2x) |

This hits sample; it also slows decode.

To reproduce it:

 ```sh
 git fetch origin cb105caf11bc0cde75bfadd54b78c521ee45369d
 laptime compare 1dcc2a5f3101 cb105caf11bc --only sample --sensitivity 5 --testbed cpu
 ```

<details><summary>Logs</summary>

`sample`

 ```text
 Traceback: boom
 ```

</details>

<sub>Laptime · cb105caf11 against 1dcc2a5f31 on `cpu` · [details](<https://laptime.invalid/projects/engine/reviews/1>)</sub>','2026-12-25 17:27:43.662867');
INSERT INTO "reviews" VALUES(2,1,1,'pull','f06c0f00071b4d567fc831dec46958b558b42d54','1dcc2a5f3101ec5559e15cdb715576cecbfab9c9','topic-1','started','','[]',1,'pending','skipped','Measuring: waiting for cpu.','⏳ **Measuring:** waiting for cpu. <sub>Laptime · f06c0f0007 against 1dcc2a5f31 · [details](<https://laptime.invalid/projects/engine/reviews/2>)</sub>','2026-12-25 17:27:44.682945');
CREATE TABLE runs (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	commit_id INTEGER NOT NULL, 
	testbed_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	environment_sum INTEGER NOT NULL, 
	header JSON NOT NULL, 
	uploaded BOOLEAN NOT NULL, 
	unread BOOLEAN NOT NULL, 
	findings JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	thinned_at DATETIME, 
	CONSTRAINT pk_runs PRIMARY KEY (id), 
	CONSTRAINT fk_runs_commit_id FOREIGN KEY(commit_id) REFERENCES commits (id), 
	CONSTRAINT fk_runs_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT fk_runs_testbed_id FOREIGN KEY(testbed_id) REFERENCES testbeds (id), 
	CONSTRAINT uq_runs_project_id_name UNIQUE (project_id, name)
);
INSERT INTO "runs" VALUES(1,1,'job-1-fa279aacb3d3',3,1,'901eed188bb525fa2be9ca1f8ed7b8737a334db0ba7644b0afaa2dd3fafd5532',0,'{"commit": "a55f7c36563580494d349549d6c1b928d9d30cb0", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:38.635491',NULL);
INSERT INTO "runs" VALUES(2,1,'job-2-025f08d1a341',4,1,'35868490435bab0cc2f9e426501c4e6ad8697205e057c8bdf41691efe3c3b7cf',0,'{"commit": "83aaae1250e7d0573ee73438f54c236fac280df5", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:39.208181',NULL);
INSERT INTO "runs" VALUES(3,1,'job-3-777953ef647f',4,1,'bc4f9fe45537a037503ca2217e1315241e7765478d183fb76c4bbf0cdc757ed6',0,'{"commit": "83aaae1250e7d0573ee73438f54c236fac280df5", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:39.737268',NULL);
INSERT INTO "runs" VALUES(4,1,'job-4-fb399bf48307',5,1,'ede3ec0d0bb7171b773ccbfe58bf159342e15c4fe9fa7d4e082698ffc9eee3f7',0,'{"commit": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:39.866696',NULL);
INSERT INTO "runs" VALUES(5,1,'job-5-78aa771a315f',6,1,'f1d266e77a0878ceb469a437de20388d0f35af6f0559e09f410038fa55b02caa',0,'{"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:39.948022',NULL);
INSERT INTO "runs" VALUES(6,1,'job-6-e1b81280af26',6,1,'f1d266e77a0878ceb469a437de20388d0f35af6f0559e09f410038fa55b02caa',0,'{"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:40.232108',NULL);
INSERT INTO "runs" VALUES(7,1,'job-7-84586d356e23',6,1,'f1d266e77a0878ceb469a437de20388d0f35af6f0559e09f410038fa55b02caa',0,'{"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:40.682929',NULL);
INSERT INTO "runs" VALUES(8,1,'job-8-8f9a2847138e',5,1,'ede3ec0d0bb7171b773ccbfe58bf159342e15c4fe9fa7d4e082698ffc9eee3f7',0,'{"commit": "9972b4a563fbac28e37927d2628a9559ffcf6fa1", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:40.766234',NULL);
INSERT INTO "runs" VALUES(9,1,'job-9-40e9aabec260',6,1,'f1d266e77a0878ceb469a437de20388d0f35af6f0559e09f410038fa55b02caa',0,'{"commit": "5294085a1e364dddba07d7e2660cba3049a66fcc", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:27:40.863962',NULL);
INSERT INTO "runs" VALUES(10,1,'fc738f85f62dce2a',7,2,'66b9466bf2f0dc52d8910d873d4348990413c0de68527f464a36952da2e55aca',705203516,'{"commit": "f9d12de761d252733496d76ffad5c6ca5403450b", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.497232',NULL);
INSERT INTO "runs" VALUES(11,1,'0c0c168d53644042',8,2,'eaf636c4b691539aef372664a356982ad1efd7ee115c1bb424e644e5f4c89e03',705203516,'{"commit": "e32ee1f36ef56be2f87a5fed95d82fe777747821", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.520393',NULL);
INSERT INTO "runs" VALUES(12,1,'45701af8674628ad',9,2,'accff913a3c8e6399f81de5148301e366dec9e69b58db9dafc033eeafb517283',705203516,'{"commit": "6206fb162ff60de269d8259cfc70e88af22b07fa", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.541732',NULL);
INSERT INTO "runs" VALUES(13,1,'d99fac867bcbe82e',10,2,'f23797333e3d5c2ce88c49d9695ee67fe8cc7e4c1fab4dd5ac3183e11def5459',705203516,'{"commit": "f5de7d4e0c64459665adde14bea4f28e39d963b8", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.561125',NULL);
INSERT INTO "runs" VALUES(14,1,'90c21d5c80c0146f',11,2,'a31776a854c7fa98241e5488cf96245e8835ca70b0cabaf37317cb4e144b717a',705203516,'{"commit": "211f11ccf46d5db5a81c780b1e323199dc1c7af8", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.610647',NULL);
INSERT INTO "runs" VALUES(15,1,'b2ea89bf52b1cc07',12,2,'229fd5c8fee4c1c1deed0d31a50bbd36d223ae9d2efd891efaad13da84355e7b',705203516,'{"commit": "aa0a21bba306c37de8d41501b5c29f8e8a803081", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.636768',NULL);
INSERT INTO "runs" VALUES(16,1,'98de16a076bd344e',13,2,'f5781329e796711eb5e24d41dce4577a5e6048768976abe8f9a782f44ea6af30',705203516,'{"commit": "4fe792cca66dd36b37af0dc41431a6fcb506bf1c", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.678932',NULL);
INSERT INTO "runs" VALUES(17,1,'b371ea8a761319ff',14,2,'c362a236ec830b0c6a80d3ab24f92cd6226817998a8e90831bc3b1225eedb106',705203516,'{"commit": "644dcfbe9a8fd77f6a91ebbc20637a8d6a905cff", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.749232',NULL);
INSERT INTO "runs" VALUES(18,1,'19d845d896b24f4f',15,2,'9c46c8dbe2d5fc834c482d3ded6ac01b546a898854ae23e7d82ca3b2104be533',705203516,'{"commit": "601f4a899c263718bdea819be4f413050352311c", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.777615',NULL);
INSERT INTO "runs" VALUES(19,1,'1e4c50fcc8741ba5',16,2,'8f6559a867e23d90d746c4cde2a0e0cf6edff5d4006ae62758cde9dac5dc3aac',705203516,'{"commit": "c4d81943bd51938eff739ebf5a2e4c5e3cefcb08", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.806049',NULL);
INSERT INTO "runs" VALUES(20,1,'fca4efec27476c6d',17,2,'56a0af14707dfc970536b9d6ff6d04e393ad3ac953c9dfc847bc5f7f172a8ccb',705203516,'{"commit": "89a4aebd7b56bd8a6aff17e42a07964d626385ec", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.841468',NULL);
INSERT INTO "runs" VALUES(21,1,'befe5bbe60409e06',18,2,'3a31c65d288e0071fb4c6d3a8ba83145c1513ab6d864a53f075efd2cddd34a20',705203516,'{"commit": "e2e22af37aff1ec1280329a1c6f58a2901ea0b30", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.876006',NULL);
INSERT INTO "runs" VALUES(22,1,'ea91073d19931bb0',19,2,'788fff08421e87fe0c656f6d1df8c8e3cdd351d2fff0908ca48c1729d25f87f3',705203516,'{"commit": "ce5220ecf31e57d4851fd8e9f0202941cb99a42c", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.906453',NULL);
INSERT INTO "runs" VALUES(23,1,'423e0551670b5a65',20,2,'a62d76b7fd3ebdbe39b38a9159273a9b56306752ee1903b8d45e5d6cd643b932',705203516,'{"commit": "1dcc2a5f3101ec5559e15cdb715576cecbfab9c9", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:27:41.938778',NULL);
CREATE TABLE series (
	id INTEGER NOT NULL, 
	testbed_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	case_name TEXT NOT NULL, 
	benchmark TEXT NOT NULL, 
	params JSON NOT NULL, 
	metric TEXT NOT NULL, 
	version TEXT NOT NULL, 
	unit TEXT NOT NULL, 
	lower_is_better BOOLEAN NOT NULL, 
	gates BOOLEAN NOT NULL, 
	CONSTRAINT pk_series PRIMARY KEY (id), 
	CONSTRAINT fk_series_testbed_id FOREIGN KEY(testbed_id) REFERENCES testbeds (id), 
	CONSTRAINT uq_series_testbed_id_digest UNIQUE (testbed_id, digest)
);
INSERT INTO "series" VALUES(1,1,'679b7e8819002375e87abf8efc3dc632','decode','decode','{}','latency','','ms',1,1);
INSERT INTO "series" VALUES(2,2,'eeaf8be0c8fe6b9b68d18aab4ebb2211','prompt','prompt','{}','latency','','ms',1,1);
INSERT INTO "series" VALUES(3,1,'e5b9fe69d96a4eefa837d6fd7ece3994','sample','sample','{}','latency','','ms',1,1);
CREATE TABLE sign_ins (
	digest TEXT NOT NULL, 
	token_id INTEGER NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_sign_ins PRIMARY KEY (digest, token_id), 
	CONSTRAINT fk_sign_ins_token_id FOREIGN KEY(token_id) REFERENCES tokens (id)
);
INSERT INTO "sign_ins" VALUES('b9c743a8ee983ba27ddb9ff0d6bf51b392692d0459b59f35113dea70844866d8',1,'2027-01-24 17:27:45.155653');
CREATE TABLE testbeds (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	hardware JSON NOT NULL, 
	CONSTRAINT pk_testbeds PRIMARY KEY (id), 
	CONSTRAINT fk_testbeds_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT uq_testbeds_project_id_name UNIQUE (project_id, name)
);
INSERT INTO "testbeds" VALUES(1,1,'cpu','{"threads": "2"}');
INSERT INTO "testbeds" VALUES(2,1,'a100','{}');
CREATE TABLE tokens (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	scope VARCHAR(20) NOT NULL, 
	digest TEXT NOT NULL, 
	user_name TEXT, 
	note TEXT, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	revoked_at DATETIME, 
	CONSTRAINT pk_tokens PRIMARY KEY (id), 
	CONSTRAINT fk_tokens_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT uq_tokens_digest UNIQUE (digest)
);
INSERT INTO "tokens" VALUES(1,1,'read','1a2496d2057bfdca31f2c8ad94bcdc0ef94b7e5a43103599d5f26b583883bb73','Test',NULL,'2026-12-25 17:27:38.376084',NULL,NULL);
INSERT INTO "tokens" VALUES(2,1,'write','1dadb83c63600011aec5e22e4f91d0adc9dede9dec070470b6ebd1f09332b986','Test',NULL,'2026-12-25 17:27:38.379859',NULL,NULL);
INSERT INTO "tokens" VALUES(3,1,'agent','6e230d47ca936e1d291de5398b0c5f926a4e58fe1bc829347501f67e9a5f5c71',NULL,NULL,'2026-12-25 17:27:38.383028',NULL,NULL);
INSERT INTO "tokens" VALUES(4,1,'admin','7d8c03b482369c28e0321a0409f346348bb639591b3b54067c8ce4bc6cdbc9dd','Test',NULL,'2026-12-25 17:27:38.388779',NULL,NULL);
CREATE TABLE traces (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	comparison_id INTEGER NOT NULL, 
	"case" TEXT NOT NULL, 
	side TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT fk_traces_comparison_id FOREIGN KEY(comparison_id) REFERENCES comparisons (id) ON DELETE CASCADE
);
INSERT INTO "traces" VALUES(1,2,'decode','head',22,'2026-12-25 17:27:39.329134',X'1F8B08008BA72E6B02FFABAE050043BFA6A302000000');
CREATE TABLE triage (
	id INTEGER NOT NULL, 
	alert_id INTEGER NOT NULL, 
	action VARCHAR(20) NOT NULL, 
	user_name TEXT NOT NULL, 
	note TEXT NOT NULL, 
	link TEXT NOT NULL, 
	job_id INTEGER, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_triage PRIMARY KEY (id), 
	CONSTRAINT fk_triage_alert_id FOREIGN KEY(alert_id) REFERENCES alerts (id), 
	CONSTRAINT fk_triage_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE SET NULL
);
INSERT INTO "triage" VALUES(1,1,'acknowledge','Test','Looking into it.','',NULL,'2026-12-25 17:27:39.397172');
CREATE INDEX ix_aliases_project_id ON aliases (project_id);
CREATE INDEX ix_commits_project_id_date ON commits (project_id, date);
CREATE INDEX ix_commits_project_id_parent ON commits (project_id, parent);
CREATE INDEX ix_commits_project_id_plan ON commits (project_id, "plan");
CREATE INDEX ix_commits_project_id_position ON commits (project_id, position);
CREATE INDEX ix_deliveries_state_due_at ON deliveries (state, due_at);
CREATE INDEX ix_alerts_commit_id ON alerts (commit_id);
CREATE INDEX ix_alerts_project_id ON alerts (project_id);
CREATE INDEX ix_jobs_testbed_id_state ON jobs (testbed_id, state);
CREATE INDEX ix_runs_commit_id ON runs (commit_id);
CREATE INDEX ix_runs_testbed_id_created_at ON runs (testbed_id, created_at);
CREATE INDEX ix_runs_unread_id ON runs (unread, id);
CREATE INDEX ix_bisections_alert_id ON bisections (alert_id);
CREATE INDEX ix_bisections_testbed_id ON bisections (testbed_id);
CREATE INDEX ix_changes_alert_id ON changes (alert_id);
CREATE INDEX ix_changes_job_id ON changes (job_id);
CREATE INDEX ix_changes_series_id ON changes (series_id);
CREATE INDEX ix_leases_job_id ON leases (job_id);
CREATE INDEX ix_leases_state ON leases (state);
CREATE INDEX ix_results_history ON results (series_id, commit_id, run_id, environment_sum, value, gates, uploaded);
CREATE INDEX ix_triage_alert_id ON triage (alert_id);
CREATE INDEX ix_moves_series_id ON moves (series_id);
CREATE INDEX ix_outcomes_series_id_verdict ON outcomes (series_id, verdict);
CREATE INDEX ix_probes_bisection_id ON probes (bisection_id);
CREATE INDEX ix_pulls_bisection_id ON pulls (bisection_id);
CREATE INDEX ix_traces_comparison_id ON traces (comparison_id);
CREATE INDEX ix_traces_created_at ON traces (created_at);
CREATE INDEX ix_reviews_project_id_head ON reviews (project_id, head);
CREATE INDEX ix_reviews_pull_id ON reviews (pull_id);
CREATE INDEX ix_reviews_waiting ON reviews (waiting);
CREATE INDEX ix_review_jobs_job_id ON review_jobs (job_id);
CREATE INDEX ix_review_jobs_review_id ON review_jobs (review_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('jobs',11);
INSERT INTO "sqlite_sequence" VALUES('traces',1);
COMMIT;
