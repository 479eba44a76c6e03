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
INSERT INTO "agents" VALUES(1,1,'one',3,1,'2026-12-25 17:58:51.505872');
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
INSERT INTO "alerts" VALUES(1,1,4,'commit',NULL,NULL,'confirmed','','slower','decode is 3.1x slower (3.0x to 3.2x): 8.00 ms → 24.8 ms.','["decode"]',3.1,3.03921568627450966459e+00,3.16200000000000036592e+00,6,'','2026-12-25 17:58:45.542413');
INSERT INTO "alerts" VALUES(2,1,6,'commit',NULL,NULL,'confirmed','','faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','["decode"]',3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,NULL,'','2026-12-25 17:58:46.111373');
INSERT INTO "alerts" VALUES(3,1,17,'step',17,17,'suspect','','slower','prefill is 3.1x slower (3.1x to 3.1x): 8.01 ms → 25.0 ms.','["prompt"]',3.125,3.12188123752495,3.12812500000000026645e+00,NULL,'','2026-12-25 17:58:50.779110');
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
INSERT INTO "bisections" VALUES(1,1,NULL,'0f28b2676dfde0fc437fb82dd779b64ea28769e1','62930b1b4c8d19102f3dd595ee02db0b61a8b218','[]',0,'Test','found','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms. First faster commit: 62930b1, “Commit 1” (99.6% sure).','[["62930b1b4c8d19102f3dd595ee02db0b61a8b218", ["72a0171d71dbd2983db00ff85725e51863d1e834"], "Commit 1", "Test"], ["72a0171d71dbd2983db00ff85725e51863d1e834", ["0f28b2676dfde0fc437fb82dd779b64ea28769e1"], "Commit 0", "Test"]]','{"state": "found", "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms. First faster commit: 62930b1, \u201cCommit 1\u201d (99.6% sure).", "good": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "bad": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "culprit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "candidates": ["62930b1b4c8d19102f3dd595ee02db0b61a8b218"], "confidence": 0.9963683559572077, "steps": [{"culprit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "candidates": ["62930b1b4c8d19102f3dd595ee02db0b61a8b218"], "confidence": 0.9963683559572077, "base": "72a0171d71dbd2983db00ff85725e51863d1e834", "merge": null, "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms. First faster commit: 62930b1, \u201cCommit 1\u201d (99.6% sure).", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "faster", "ratio": 0.3225806451612903, "low": 0.31625553447185323, "high": 0.32903225806451614, "sensitivity": 5.0, "base": "72a0171d71dbd2983db00ff85725e51863d1e834", "before": 8.0, "after": 2.5806451612903225, "base_samples": [8.0, 8.0, 8.0], "head_samples": [2.5806451612903225, 2.5806451612903225, 2.5806451612903225], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "probe": 2, "explanations": [], "reproduce": "laptime compare 72a0171d71db 62930b1b4c8d --only decode --sensitivity 5 --testbed cpu"}], "commits": [{"commit": "72a0171d71dbd2983db00ff85725e51863d1e834", "title": "Commit 0", "author": "Test", "probability": 0.0002448129095210898, "broken": false, "merge": null}, {"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "title": "Commit 1", "author": "Test", "probability": 0.9963683559572077, "broken": false, "merge": null}], "probes": [{"purpose": "ends", "base": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "head": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "cases": [], "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms.", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "faster", "ratio": 0.3225806451612903, "low": 0.31625553447185323, "high": 0.32903225806451614, "sensitivity": 5.0, "base": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "before": 8.0, "after": 2.5806451612903225, "base_samples": [8.0, 8.0, 8.0], "head_samples": [2.5806451612903225, 2.5806451612903225, 2.5806451612903225], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "job": 7}, {"purpose": "search", "base": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "head": "72a0171d71dbd2983db00ff85725e51863d1e834", "cases": ["decode"], "sentence": "No change: a difference of 5% is ruled out in 1 series.", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "same", "ratio": 1.0, "low": 0.9803921568627451, "high": 1.02, "sensitivity": 5.0, "base": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "before": 8.0, "after": 8.0, "base_samples": [8.0, 8.0, 8.0], "head_samples": [8.0, 8.0, 8.0], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "job": 8}, {"purpose": "confirm", "base": "72a0171d71dbd2983db00ff85725e51863d1e834", "head": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "cases": ["decode"], "sentence": "decode is 3.1x faster (3.0x to 3.2x): 8.00 ms \u2192 2.58 ms.", "results": [{"benchmark": "decode", "params": {}, "metric": "latency", "unit": "ms", "lower_is_better": true, "version": "", "gates": true, "work": null, "verdict": "faster", "ratio": 0.3225806451612903, "low": 0.31625553447185323, "high": 0.32903225806451614, "sensitivity": 5.0, "base": "72a0171d71dbd2983db00ff85725e51863d1e834", "before": 8.0, "after": 2.5806451612903225, "base_samples": [8.0, 8.0, 8.0], "head_samples": [2.5806451612903225, 2.5806451612903225, 2.5806451612903225], "trouble": null, "advice": null, "reproduce": null, "case": "decode"}], "job": 9}]}','2026-12-25 17:58:46.567433');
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
INSERT INTO "commits" VALUES(1,1,'c5bef94d7eb61ea722218b5d6596c418bc9ffd47',NULL,0,'history','Start','Test','2026-12-25 17:58:43.000000');
INSERT INTO "commits" VALUES(2,1,'d0b343d973a31f4df03633013713285f5717e312','c5bef94d7eb61ea722218b5d6596c418bc9ffd47',1,'history','Configure','Test','2026-12-25 17:58:44.000000');
INSERT INTO "commits" VALUES(3,1,'235aa156f8020e567a1e943c8046cf30a3a747ab','d0b343d973a31f4df03633013713285f5717e312',2,'measure','Change','Test','2026-12-25 17:58:44.000000');
INSERT INTO "commits" VALUES(4,1,'0f28b2676dfde0fc437fb82dd779b64ea28769e1','235aa156f8020e567a1e943c8046cf30a3a747ab',3,'measure','Upgrade the kernel: é, '' and \','Test','2026-12-25 17:58:45.000000');
INSERT INTO "commits" VALUES(5,1,'72a0171d71dbd2983db00ff85725e51863d1e834','0f28b2676dfde0fc437fb82dd779b64ea28769e1',4,'measure','Commit 0','Test','2026-12-25 17:58:45.000000');
INSERT INTO "commits" VALUES(6,1,'62930b1b4c8d19102f3dd595ee02db0b61a8b218','72a0171d71dbd2983db00ff85725e51863d1e834',5,'measure','Commit 1','Test','2026-12-25 17:58:45.000000');
INSERT INTO "commits" VALUES(7,1,'b0f613bc975ef983e6863572286a1ad5a0b9c1c6','62930b1b4c8d19102f3dd595ee02db0b61a8b218',6,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(8,1,'21cc3409aff50b22f7c05d4e456391e3939c5689','b0f613bc975ef983e6863572286a1ad5a0b9c1c6',7,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(9,1,'3dceeb84595ebacd757a4e1d1639c2595f304917','21cc3409aff50b22f7c05d4e456391e3939c5689',8,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(10,1,'7c3aa283d6e1323dc092a20e7117f39336c84b0f','3dceeb84595ebacd757a4e1d1639c2595f304917',9,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(11,1,'3b08b72fe5b99c527e3d3f63e4c2e7caaf9d70f1','7c3aa283d6e1323dc092a20e7117f39336c84b0f',10,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(12,1,'09c2f736501384a1b80938ad299aa5a58538f367','3b08b72fe5b99c527e3d3f63e4c2e7caaf9d70f1',11,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(13,1,'7256eeb0010e1c486ff8eb0de32303a0fb470bf3','09c2f736501384a1b80938ad299aa5a58538f367',12,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(14,1,'cac66a1860f29ae01975f73c6dc06ffcf497cd6c','7256eeb0010e1c486ff8eb0de32303a0fb470bf3',13,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(15,1,'7481e52fa27e7d84c365a301988e51aa7cf00c4b','cac66a1860f29ae01975f73c6dc06ffcf497cd6c',14,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(16,1,'950ec437dd64178bf73b1b31b76663e5552b5a4a','7481e52fa27e7d84c365a301988e51aa7cf00c4b',15,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(17,1,'5735fb6f5214f5952b4eea82d37c5b598c190930','950ec437dd64178bf73b1b31b76663e5552b5a4a',16,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(18,1,'844c4f79746e8039623651f8081c9208c80c5253','5735fb6f5214f5952b4eea82d37c5b598c190930',17,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(19,1,'b50476d240f8ba1fde560581678de5c479b170e4','844c4f79746e8039623651f8081c9208c80c5253',18,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(20,1,'4c7f561bd61b676d90ae31a1d67f3259b8885247','b50476d240f8ba1fde560581678de5c479b170e4',19,'unwatched','Document','Test','2026-12-25 17:58:47.000000');
INSERT INTO "commits" VALUES(21,1,'a5c8952b0471fc6dc659cd368a0b2dd26d9f5405','4c7f561bd61b676d90ae31a1d67f3259b8885247',NULL,'history','Change','Test','2026-12-25 17:58:51.000000');
INSERT INTO "commits" VALUES(22,1,'59781cbd2d39caf430bec70a7e813b66b3616321','a5c8952b0471fc6dc659cd368a0b2dd26d9f5405',NULL,'history','Change','Test','2026-12-25 17:58:51.000000');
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
INSERT INTO "comparisons" VALUES(1,1,1,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "d0b343d973a31f4df03633013713285f5717e312", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "235aa156f8020e567a1e943c8046cf30a3a747ab", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(2,2,2,'slower','decode is 3.1x slower (3.0x to 3.2x): 8.00 ms → 24.8 ms.','{"base": {"commit": "235aa156f8020e567a1e943c8046cf30a3a747ab", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 1.0, "findings": [], "explanations": [{"base": "235aa156f8020e567a1e943c8046cf30a3a747ab", "profiles": [], "files": ["engine/a.py"], "file_count": 1, "versions": []}], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(3,3,3,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "d0b343d973a31f4df03633013713285f5717e312", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(4,4,4,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "72a0171d71dbd2983db00ff85725e51863d1e834", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(5,5,5,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "72a0171d71dbd2983db00ff85725e51863d1e834", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(6,6,6,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "d0b343d973a31f4df03633013713285f5717e312", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(7,7,7,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(8,8,8,'same','No change: a difference of 5% is ruled out in 1 series.','{"base": {"commit": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "72a0171d71dbd2983db00ff85725e51863d1e834", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(9,9,9,'faster','decode is 3.1x faster (3.0x to 3.2x): 8.00 ms → 2.58 ms.','{"base": {"commit": "72a0171d71dbd2983db00ff85725e51863d1e834", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
INSERT INTO "comparisons" VALUES(10,10,NULL,'wrong','sample gives wrong output: it broke.','{"base": {"commit": "4c7f561bd61b676d90ae31a1d67f3259b8885247", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "head": {"commit": "a5c8952b0471fc6dc659cd368a0b2dd26d9f5405", "uncommitted": false, "variant": null, "version": null, "environment": {}}, "testbed": {"name": "cpu", "hardware": {}}, "profile": null, "seconds": 12.5, "findings": [], "explanations": [], "needed_budget": null, "notes": []}');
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
INSERT INTO "deliveries" VALUES(1,1,'pull 1',0,'{"number": 1, "cause": "187ca25b-314a-4092-8b4e-77ac0c25eb00"}','done',0,'2026-12-25 17:58:51.663897',NULL,'2026-12-25 17:58:51.944893',NULL,'','2026-12-25 17:58:51.944899');
INSERT INTO "deliveries" VALUES(2,1,'status a5c8952b0471fc6dc659cd368a0b2dd26d9f5405',1,'{"commit": "a5c8952b0471fc6dc659cd368a0b2dd26d9f5405", "places": [{"pull": 1, "ref": "topic-1"}], "name": "laptime/engine", "state": "failure", "description": "Wrong output: sample gives wrong output: it broke.", "text": "\u274c **Wrong output:** sample gives wrong output: it broke.\n\n| Case | Before | After | Change |\n| :-- | --: | --: | :-- |\n| `sample` |  |  | **wrong**: it broke |\n| `decode` | 8.00 ms | 24.8 ms | **3.1x slower** (3.0x to 3.2x) |\n\nThis hits sample; it also slows decode.\n\nTo reproduce it:\n\n ```sh\n git fetch origin a5c8952b0471fc6dc659cd368a0b2dd26d9f5405\n laptime compare 4c7f561bd61b a5c8952b0471 --only sample --sensitivity 5 --testbed cpu\n ```\n\n<details><summary>Logs</summary>\n\n`sample`\n\n ```text\n Traceback: boom\n ```\n\n</details>\n\n<sub>Laptime \u00b7 a5c8952b04 against 4c7f561bd6 on `cpu` \u00b7 [details](<https://laptime.invalid/projects/engine/reviews/1>)</sub>", "url": "https://laptime.invalid/projects/engine/reviews/1"}','done',0,'2026-12-25 17:58:51.545494',NULL,'2026-12-25 17:58:51.601226',NULL,'','2026-12-25 17:58:51.601232');
INSERT INTO "deliveries" VALUES(3,1,'comment 1',1,'{"number": 1, "text": "\u23f3 **Measuring:** waiting for cpu. <sub>Laptime \u00b7 59781cbd2d against 4c7f561bd6 \u00b7 [details](<https://laptime.invalid/projects/engine/reviews/2>)</sub>"}','done',0,'2026-12-25 17:58:51.932362',NULL,'2026-12-25 17:58:51.957815','8589934595','','2026-12-25 17:58:51.957818');
INSERT INTO "deliveries" VALUES(4,1,'status 59781cbd2d39caf430bec70a7e813b66b3616321',1,'{"commit": "59781cbd2d39caf430bec70a7e813b66b3616321", "places": [{"pull": 1, "ref": "topic-1"}], "name": "laptime/engine", "state": "pending", "description": "Measuring: waiting for cpu.", "text": "\u23f3 **Measuring:** waiting for cpu. <sub>Laptime \u00b7 59781cbd2d against 4c7f561bd6 \u00b7 [details](<https://laptime.invalid/projects/engine/reviews/2>)</sub>", "url": "https://laptime.invalid/projects/engine/reviews/2"}','done',0,'2026-12-25 17:58:51.936262',NULL,'2026-12-25 17:58:51.980264',NULL,'','2026-12-25 17:58:51.980270');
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
INSERT INTO "forges" VALUES(1,'gitlab','http://127.0.0.1:37749/api/v4','team/engine','token-of-the-bot',NULL,'secret-of-the-webhook','http://127.0.0.1:37749/chat/secret-of-the-chat','https://laptime.invalid','2026-12-25 17:58:51.086001','2026-12-24 17:58:50.964767','2026-12-25 17:58:51.086010','');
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
INSERT INTO "jobs" VALUES(1,1,'landed','d0b343d973a31f4df03633013713285f5717e312',3,'[]','done',30,1,'','','2026-12-25 17:58:44.697713','2026-12-25 17:58:45.126478');
INSERT INTO "jobs" VALUES(2,1,'landed','235aa156f8020e567a1e943c8046cf30a3a747ab',4,'[]','done',30,1,'','','2026-12-25 17:58:45.341274','2026-12-25 17:58:45.515035');
INSERT INTO "jobs" VALUES(3,1,'drift','d0b343d973a31f4df03633013713285f5717e312',4,'[]','done',30,1,'','','2026-12-25 17:58:45.389609','2026-12-25 17:58:45.870357');
INSERT INTO "jobs" VALUES(4,1,'landed','0f28b2676dfde0fc437fb82dd779b64ea28769e1',5,'[]','done',30,1,'','','2026-12-25 17:58:45.769432','2026-12-25 17:58:45.996350');
INSERT INTO "jobs" VALUES(5,1,'landed','72a0171d71dbd2983db00ff85725e51863d1e834',6,'[]','done',30,1,'','','2026-12-25 17:58:45.771119','2026-12-25 17:58:46.091376');
INSERT INTO "jobs" VALUES(6,1,'drift','d0b343d973a31f4df03633013713285f5717e312',6,'[]','done',30,1,'','','2026-12-25 17:58:46.229665','2026-12-25 17:58:46.285571');
INSERT INTO "jobs" VALUES(7,1,'probe 86a02ae9431019d1','0f28b2676dfde0fc437fb82dd779b64ea28769e1',6,'[]','done',20,1,'','','2026-12-25 17:58:46.614907','2026-12-25 17:58:46.702874');
INSERT INTO "jobs" VALUES(8,1,'probe 4ac3969c01227318','0f28b2676dfde0fc437fb82dd779b64ea28769e1',5,'["decode"]','done',20,1,'','','2026-12-25 17:58:46.730837','2026-12-25 17:58:46.837478');
INSERT INTO "jobs" VALUES(9,1,'probe af6cf9a50a9bc7f6','72a0171d71dbd2983db00ff85725e51863d1e834',6,'["decode"]','done',20,1,'','','2026-12-25 17:58:46.866431','2026-12-25 17:58:46.963827');
INSERT INTO "jobs" VALUES(10,1,'pull 485fa29990c49d93','4c7f561bd61b676d90ae31a1d67f3259b8885247',21,'[]','done',10,1,'','','2026-12-25 17:58:51.384021','2026-12-25 17:58:51.514279');
INSERT INTO "jobs" VALUES(11,1,'pull b9154a9c0699fb1c','4c7f561bd61b676d90ae31a1d67f3259b8885247',22,'[]','running',10,1,'Pair 3','','2026-12-25 17:58:51.921275','2026-12-25 17:58:52.008120');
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
INSERT INTO "leases" VALUES(1,1,1,3,'faf8d21a3fada1cd578c513f72d0ba3748e9f6c4771e55d64b2ad8a50bf92618','235aa156f8020e567a1e943c8046cf30a3a747ab','answered','2026-12-25 17:59:44.748848');
INSERT INTO "leases" VALUES(2,2,1,3,'9ba7546ba49237dd54d086196e8c55910663d73438a7116f4f31c37f40f221f4','0f28b2676dfde0fc437fb82dd779b64ea28769e1','answered','2026-12-25 17:59:45.464394');
INSERT INTO "leases" VALUES(3,3,1,3,'860e4c9fcd83bda9fb9bb44131629e59688a82526954283a46d9e732f9cb61f8','62930b1b4c8d19102f3dd595ee02db0b61a8b218','answered','2026-12-25 17:59:45.814666');
INSERT INTO "leases" VALUES(4,4,1,3,'b5fbeab6be753a54556b633344da4a08ca01411fdac0e80a4d7a7d790a4bb483','62930b1b4c8d19102f3dd595ee02db0b61a8b218','answered','2026-12-25 17:59:45.952625');
INSERT INTO "leases" VALUES(5,5,1,3,'212568c6689b903c02a4c41321fd43fd14923210aa7d67fe08ae3aa593712296','62930b1b4c8d19102f3dd595ee02db0b61a8b218','answered','2026-12-25 17:59:46.038343');
INSERT INTO "leases" VALUES(6,6,1,3,'28931f3892a6e9a2deba9d150f2107642c14d9a48100a7509df3fc1d57e59c04','62930b1b4c8d19102f3dd595ee02db0b61a8b218','answered','2026-12-25 17:59:46.256803');
INSERT INTO "leases" VALUES(7,7,1,3,'6099cde410d9039d846e4424ac6738482bf0d7f1acfa78d4549ea3e711371cef','62930b1b4c8d19102f3dd595ee02db0b61a8b218','answered','2026-12-25 17:59:46.655854');
INSERT INTO "leases" VALUES(8,8,1,3,'20484f7ba7c349ada4bb4cc07fc6ae7e7c352f954bee75785b46fc7c54d590d8','62930b1b4c8d19102f3dd595ee02db0b61a8b218','answered','2026-12-25 17:59:46.766323');
INSERT INTO "leases" VALUES(9,9,1,3,'64183d9396e61e9fa7acdf2495a951de44bd36c413d7988114db39e102df5d3a','62930b1b4c8d19102f3dd595ee02db0b61a8b218','answered','2026-12-25 17:59:46.899342');
INSERT INTO "leases" VALUES(10,10,1,3,'b5e547c38f28b0a2ba3b0d75de4aa08836cfd4bf5754d2c874ad2b3fe41470ff','4c7f561bd61b676d90ae31a1d67f3259b8885247','answered','2026-12-25 17:59:51.484805');
INSERT INTO "leases" VALUES(11,11,1,3,'83f8d5de481fda74c64cba33b8c727aa5fa1200c211203b607a6c58eb57145cd','4c7f561bd61b676d90ae31a1d67f3259b8885247','held','2026-12-25 17:59:52.048444');
CREATE TABLE links (
	digest TEXT NOT NULL, 
	project_id INTEGER, 
	scope VARCHAR(20) NOT NULL, 
	user_name TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_links PRIMARY KEY (digest), 
	CONSTRAINT fk_links_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "links" VALUES('4f66c64c9f89aaeb6e1ce203c845fd70e9ee3a524ed8846e279c0ffcf5a0911a',NULL,'read','Test','2026-12-26 17:58:52.193764');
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
INSERT INTO "outcomes" VALUES(1,1,0,1,'same',1,0,1,1.0,9.80392156862745056677e-01,1.02,5.0,'d0b343d973a31f4df03633013713285f5717e312',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(2,1,0,1,'slower',1,0,1,3.1,3.03921568627450966459e+00,3.16200000000000036592e+00,5.0,'235aa156f8020e567a1e943c8046cf30a3a747ab',8.0,24.8,X'000000000000204000000000000020400000000000002040',X'CDCCCCCCCCCC3840CDCCCCCCCCCC3840CDCCCCCCCCCC3840',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(3,1,0,1,'same',1,0,0,1.0,9.80392156862745056677e-01,1.02,5.0,'d0b343d973a31f4df03633013713285f5717e312',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(4,1,0,1,'same',1,0,1,1.0,9.80392156862745056677e-01,1.02,5.0,'0f28b2676dfde0fc437fb82dd779b64ea28769e1',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(5,1,0,1,'faster',1,0,1,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'72a0171d71dbd2983db00ff85725e51863d1e834',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(6,1,0,1,'faster',1,0,0,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'d0b343d973a31f4df03633013713285f5717e312',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(7,1,0,1,'faster',1,0,0,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'0f28b2676dfde0fc437fb82dd779b64ea28769e1',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(8,1,0,1,'same',1,0,0,1.0,9.80392156862745056677e-01,1.02,5.0,'0f28b2676dfde0fc437fb82dd779b64ea28769e1',8.0,8.0,X'000000000000204000000000000020400000000000002040',X'000000000000204000000000000020400000000000002040',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(9,1,0,1,'faster',1,0,0,3.22580645161290313627e-01,3.16255534471853227973e-01,3.29032258064516136553e-01,5.0,'72a0171d71dbd2983db00ff85725e51863d1e834',8.0,2.58064516129032250901e+00,X'000000000000204000000000000020400000000000002040',X'A594524A29A50440A594524A29A50440A594524A29A50440',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(10,1,0,1,'slower',1,0,0,3.1,3.03921568627450966459e+00,3.16200000000000036592e+00,5.0,'4c7f561bd61b676d90ae31a1d67f3259b8885247',8.0,24.8,X'000000000000204000000000000020400000000000002040',X'CDCCCCCCCCCC3840CDCCCCCCCCCC3840CDCCCCCCCCCC3840',NULL,NULL,NULL);
INSERT INTO "outcomes" VALUES(10,3,1,1,'wrong',0,1,0,NULL,NULL,NULL,5.0,'4c7f561bd61b676d90ae31a1d67f3259b8885247',NULL,NULL,X'',X'',NULL,'{"side": "head", "reason": "it broke", "log": "Traceback: boom", "inherited": false}',NULL);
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
INSERT INTO "projects" VALUES(1,'engine','/srv/repo','main',0,2,3,'4c7f561bd61b676d90ae31a1d67f3259b8885247',NULL,NULL,NULL,'{"paths": ["engine"], "drift_every": 2}','2026-12-25 17:58:51.830735',NULL,'2026-12-25 17:58:44.503045');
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
INSERT INTO "pulls" VALUES(1,1,1,'Speed up','stranger','http://127.0.0.1:37749/team/engine/-/merge_requests/1','open',0,'2026-12-25 17:58:53.000000',2,0,'[]',NULL,NULL,'wrong','[]',NULL);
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
INSERT INTO "review_jobs" VALUES(1,1,10,'','2026-12-25 17:58:51.386586');
INSERT INTO "review_jobs" VALUES(2,2,11,'','2026-12-25 17:58:51.923272');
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
INSERT INTO "reviews" VALUES(1,1,1,'pull','a5c8952b0471fc6dc659cd368a0b2dd26d9f5405','4c7f561bd61b676d90ae31a1d67f3259b8885247','topic-1','started','','[]',0,'failure','wrong','Wrong output: sample gives wrong output: it broke.','❌ **Wrong output:** sample gives wrong output: it broke.

| Case | Before | After | Change |
| :-- | --: | --: | :-- |
| `sample` |  |  | **wrong**: it broke |
| `decode` | 8.00 ms | 24.8 ms | **3.1x slower** (3.0x to 3.2x) |

This hits sample; it also slows decode.

To reproduce it:

 ```sh
 git fetch origin a5c8952b0471fc6dc659cd368a0b2dd26d9f5405
 laptime compare 4c7f561bd61b a5c8952b0471 --only sample --sensitivity 5 --testbed cpu
 ```

<details><summary>Logs</summary>

`sample`

 ```text
 Traceback: boom
 ```

</details>

<sub>Laptime · a5c8952b04 against 4c7f561bd6 on `cpu` · [details](<https://laptime.invalid/projects/engine/reviews/1>)</sub>','2026-12-25 17:58:51.342299');
INSERT INTO "reviews" VALUES(2,1,1,'pull','59781cbd2d39caf430bec70a7e813b66b3616321','4c7f561bd61b676d90ae31a1d67f3259b8885247','topic-1','started','','[]',1,'pending','skipped','Measuring: waiting for cpu.','⏳ **Measuring:** waiting for cpu. <sub>Laptime · 59781cbd2d against 4c7f561bd6 · [details](<https://laptime.invalid/projects/engine/reviews/2>)</sub>','2026-12-25 17:58:51.898128');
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
INSERT INTO "runs" VALUES(1,1,'job-1-faf8d21a3fad',3,1,'648d0b7aa4630f77241d61dc017c7bc45255e448794e2b9fcae09ae31dac7045',0,'{"commit": "235aa156f8020e567a1e943c8046cf30a3a747ab", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:45.123075',NULL);
INSERT INTO "runs" VALUES(2,1,'job-2-9ba7546ba492',4,1,'ed2e3cb43e282cb101ee662f6d4239958c18eb0fc64c7228d2eb53f8b5567363',0,'{"commit": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:45.513702',NULL);
INSERT INTO "runs" VALUES(3,1,'job-3-860e4c9fcd83',4,1,'0708324a40357821e2031a8ac3e23cee0d6c95adaeee815cc261156465e2f220',0,'{"commit": "0f28b2676dfde0fc437fb82dd779b64ea28769e1", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:45.867711',NULL);
INSERT INTO "runs" VALUES(4,1,'job-4-b5fbeab6be75',5,1,'a6dbcc7b1e94a4489b19c10db9e824cbb4639c30ebe5d4da36d108f4a68a5759',0,'{"commit": "72a0171d71dbd2983db00ff85725e51863d1e834", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:45.995544',NULL);
INSERT INTO "runs" VALUES(5,1,'job-5-212568c6689b',6,1,'544c2a05dab4e595d92bb85bc9d69025545b7dfd0fb297defc9ea7f56a27e8d5',0,'{"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:46.090503',NULL);
INSERT INTO "runs" VALUES(6,1,'job-6-28931f3892a6',6,1,'544c2a05dab4e595d92bb85bc9d69025545b7dfd0fb297defc9ea7f56a27e8d5',0,'{"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:46.284679',NULL);
INSERT INTO "runs" VALUES(7,1,'job-7-6099cde410d9',6,1,'544c2a05dab4e595d92bb85bc9d69025545b7dfd0fb297defc9ea7f56a27e8d5',0,'{"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:46.698956',NULL);
INSERT INTO "runs" VALUES(8,1,'job-8-20484f7ba7c3',5,1,'a6dbcc7b1e94a4489b19c10db9e824cbb4639c30ebe5d4da36d108f4a68a5759',0,'{"commit": "72a0171d71dbd2983db00ff85725e51863d1e834", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:46.836301',NULL);
INSERT INTO "runs" VALUES(9,1,'job-9-64183d9396e6',6,1,'544c2a05dab4e595d92bb85bc9d69025545b7dfd0fb297defc9ea7f56a27e8d5',0,'{"commit": "62930b1b4c8d19102f3dd595ee02db0b61a8b218", "branch": "main", "testbed": "cpu", "parents": null, "title": null, "date": null, "environment": {}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',0,0,'[]','2026-12-25 17:58:46.962746',NULL);
INSERT INTO "runs" VALUES(10,1,'f6fd318dbb0217ff',7,2,'f50035a00b6f379bf0b6776bd21953c1944bd8624ae7078d799b234c1f7de2e3',705203516,'{"commit": "b0f613bc975ef983e6863572286a1ad5a0b9c1c6", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.660093',NULL);
INSERT INTO "runs" VALUES(11,1,'eb928862f12600b5',8,2,'92c78d40149a9e9a8b40e4043a5877eb14f7dbde9ca22059c9e2269b4ebd4a5a',705203516,'{"commit": "21cc3409aff50b22f7c05d4e456391e3939c5689", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.693995',NULL);
INSERT INTO "runs" VALUES(12,1,'f3b0987fc51e8067',9,2,'5e4e650c519fb937d2705c8d5fd63c55aa5e22c98090b8651368c8f08a7c60a0',705203516,'{"commit": "3dceeb84595ebacd757a4e1d1639c2595f304917", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.736792',NULL);
INSERT INTO "runs" VALUES(13,1,'c3716e0f9df28f1d',10,2,'2a594faf6ecd080a981add4183a70e129ceb9ea55b5cb8c53db97879b1b69f0d',705203516,'{"commit": "7c3aa283d6e1323dc092a20e7117f39336c84b0f", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.764935',NULL);
INSERT INTO "runs" VALUES(14,1,'2c987af38c46f49e',11,2,'60a269b0821d6f32487e39c7d8591bb6339b983e4345473d7b9316fe0bb6c39f',705203516,'{"commit": "3b08b72fe5b99c527e3d3f63e4c2e7caaf9d70f1", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.786763',NULL);
INSERT INTO "runs" VALUES(15,1,'b6e41da0dd05143f',12,2,'7095006c8b817437fb28c094c46a454a2e110eb5905ea36e6949b4491f65364d',705203516,'{"commit": "09c2f736501384a1b80938ad299aa5a58538f367", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.809115',NULL);
INSERT INTO "runs" VALUES(16,1,'39168cd9324aae57',13,2,'93d2e1478f6c829737f2a5999caca4b270aedd4c1326e9f8e05e2024db98de8a',705203516,'{"commit": "7256eeb0010e1c486ff8eb0de32303a0fb470bf3", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.849132',NULL);
INSERT INTO "runs" VALUES(17,1,'15dab2b685cbf5d4',14,2,'79967fffb1f8e7570b91a4368514c9e004fc09b9a6bea1642e296c89d304a698',705203516,'{"commit": "cac66a1860f29ae01975f73c6dc06ffcf497cd6c", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.882483',NULL);
INSERT INTO "runs" VALUES(18,1,'3e7e09b69a06defb',15,2,'e9afbad4b6179e787bfa914df6e5a10419845290b299e23f1b2475c6aa94c654',705203516,'{"commit": "7481e52fa27e7d84c365a301988e51aa7cf00c4b", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.914987',NULL);
INSERT INTO "runs" VALUES(19,1,'2ffa3c3b503a6369',16,2,'6cd420c70a35f285cccea333e4aa85d4ee5d025cda1e8700176c54a4cd588b4d',705203516,'{"commit": "950ec437dd64178bf73b1b31b76663e5552b5a4a", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.941695',NULL);
INSERT INTO "runs" VALUES(20,1,'d972ab646573c3a9',17,2,'9d694c94e614d3532ff8b456df24ca445991ca5c9daded130741a0cb1d213378',705203516,'{"commit": "5735fb6f5214f5952b4eea82d37c5b598c190930", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:47.969422',NULL);
INSERT INTO "runs" VALUES(21,1,'a57c5e175b74daa9',18,2,'30810961ec39ac8cfb24d393b20cee80e20db97c890a4010f79029cdc4d06475',705203516,'{"commit": "844c4f79746e8039623651f8081c9208c80c5253", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:48.015813',NULL);
INSERT INTO "runs" VALUES(22,1,'e4ccda82665c54c2',19,2,'3ece1b30d9b6807b83879a55a0355b86c701ae3c6a99a51bc6baff53a04f1a58',705203516,'{"commit": "b50476d240f8ba1fde560581678de5c479b170e4", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:48.046814',NULL);
INSERT INTO "runs" VALUES(23,1,'b9ad2b63221ec386',20,2,'a2105e263025d497fb9342e30b1dc30f49199ff7027cd98caafda989d2c56294',705203516,'{"commit": "4c7f561bd61b676d90ae31a1d67f3259b8885247", "branch": "main", "testbed": "a100", "parents": null, "title": null, "date": null, "environment": {"torch": "2.9"}, "hardware": {}, "version": "", "claims": {"growth": [], "expectations": [], "ceiling": null}}',1,0,'[]','2026-12-25 17:58:48.071636',NULL);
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
INSERT INTO "sign_ins" VALUES('dc24a230c990e1c6f7e8dd8c8d64761f685464314db8d117abd6177a1e1d9ab5',1,'2027-01-24 17:58:52.174988');
CREATE TABLE testbeds (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	hardware JSON NOT NULL, 
	CONSTRAINT pk_testbeds PRIMARY KEY (id), 
	CONSTRAINT fk_testbeds_project_id FOREIGN KEY(project_id) REFERENCES projects (id), 
	CONSTRAINT uq_testbeds_project_id_name UNIQUE (project_id, name)
);
INSERT INTO "testbeds" VALUES(1,1,'cpu','{"cores": "2"}');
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
INSERT INTO "tokens" VALUES(1,1,'read','a7046b7f1dd109b225f40f7cbccf0630456224d241754f99a1924df98f4eda46','Test',NULL,'2026-12-25 17:58:44.581527',NULL,NULL);
INSERT INTO "tokens" VALUES(2,1,'write','7e6ab017838a5cd6c18da01f7ce87d025cf4531417b486adb309edc131b21b4b','Test',NULL,'2026-12-25 17:58:44.586015',NULL,NULL);
INSERT INTO "tokens" VALUES(3,1,'agent','b13dc7a79bce08219c02fba47c0e29ecb8d0e5d463010e34b1e55f137a4f66f8',NULL,NULL,'2026-12-25 17:58:44.589661',NULL,NULL);
INSERT INTO "tokens" VALUES(4,1,'admin','589c8960efe01dd5154093903226591d62269ae9791ad206ff0a570979b1cd31','Test',NULL,'2026-12-25 17:58:44.594083',NULL,NULL);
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
INSERT INTO "traces" VALUES(1,2,'decode','head',22,'2026-12-25 17:58:45.578506',X'1F8B0800D5AE2E6B02FFABAE050043BFA6A302000000');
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
INSERT INTO "triage" VALUES(1,1,'acknowledge','Test','Looking into it.','',NULL,'2026-12-25 17:58:45.635588');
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
