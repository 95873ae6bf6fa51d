-- A room as format 1 stores it, with every kind of act. Never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE acts (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, number INTEGER NOT NULL,
    at REAL NOT NULL, kind TEXT NOT NULL, details TEXT NOT NULL,
    PRIMARY KEY (room, number)) WITHOUT ROWID;
INSERT INTO "acts" VALUES('DRBRC',0,1800000000.0,'join','["74f110baa5316221b3c6dbd4b64ffb91", "P0"]');
INSERT INTO "acts" VALUES('DRBRC',1,1800000001.5,'join','["f78153d36b88b2c9019ce5373de438ed", "P1"]');
INSERT INTO "acts" VALUES('DRBRC',2,1800000003.0,'join','["a11ae069775aae86fadadcae9a5b5b44", "P2"]');
INSERT INTO "acts" VALUES('DRBRC',3,1800000004.5,'start','[4, [[3, 1, 1], [2, 0, 1], [1, 1, 0]]]');
INSERT INTO "acts" VALUES('DRBRC',4,1800000006.0,'limit','[30]');
INSERT INTO "acts" VALUES('DRBRC',5,1800000007.5,'choose','[1, 1]');
INSERT INTO "acts" VALUES('DRBRC',6,1800000009.0,'choose','[2, 1]');
INSERT INTO "acts" VALUES('DRBRC',7,1800000010.5,'stay','[2, false]');
INSERT INTO "acts" VALUES('DRBRC',8,1800000012.0,'choose','[3, 1]');
INSERT INTO "acts" VALUES('DRBRC',9,1800000013.5,'stay','[3, false]');
INSERT INTO "acts" VALUES('DRBRC',10,1800000015.0,'turn','[[[2, 1, 2, 2], [1, 0, 0, 1], 2502777674], [[1, 1, 0, 0], [1, 0, 0, 0], 2288128553]]');
INSERT INTO "acts" VALUES('DRBRC',11,1800000016.5,'pause','[true]');
INSERT INTO "acts" VALUES('DRBRC',12,1800000018.0,'reopen','[]');
INSERT INTO "acts" VALUES('DRBRC',13,1800000019.5,'pause','[false]');
INSERT INTO "acts" VALUES('DRBRC',14,1800000021.0,'join','["397c575e407412e8de8364878cf4a67b", "Zo\u00eb", 0, 0]');
INSERT INTO "acts" VALUES('DRBRC',15,1800000022.5,'lock','[true]');
INSERT INTO "acts" VALUES('DRBRC',16,1800000024.0,'turn','[[[2, 2, 1, 2], [1, 0, 1, 0], 1847683872], [[2, 1, 2, 1], [0, 1, 1, 1], 659016985]]');
INSERT INTO "acts" VALUES('DRBRC',17,1800000025.5,'back','[1]');
INSERT INTO "acts" VALUES('DRBRC',18,1800000027.0,'remove','[2]');
INSERT INTO "acts" VALUES('DRBRC',19,1800000028.5,'choose','[1, 2]');
INSERT INTO "acts" VALUES('DRBRC',20,1800000030.0,'choose','[3, 1]');
INSERT INTO "acts" VALUES('DRBRC',21,1800000031.5,'stay','[3, true]');
INSERT INTO "acts" VALUES('DRBRC',22,1800000033.0,'turn','[[[2, 1, 1, 1], [0, 0, 1, 1], 3960233274], [[2, 1, 2, 1], [0, 1, 1, 1], 436288971]]');
INSERT INTO "acts" VALUES('DRBRC',23,1800000034.5,'choose','[1, 1]');
INSERT INTO "acts" VALUES('DRBRC',24,1800000036.0,'stay','[1, true]');
INSERT INTO "acts" VALUES('DRBRC',25,1800000037.5,'choose','[3, 2]');
INSERT INTO "acts" VALUES('DRBRC',26,1800000039.0,'stay','[3, true]');
INSERT INTO "acts" VALUES('DRBRC',27,1800000040.5,'turn','[[[1, 2, 1, 1], [1, 0, 1, 1], 2502777674], [[1, 2, 2, 1], [1, 1, 0, 1], 1499361911]]');
INSERT INTO "acts" VALUES('DRBRC',28,1800000042.0,'back','[4]');
INSERT INTO "acts" VALUES('DRBRC',29,1800000043.5,'end','[]');
INSERT INTO "acts" VALUES('DRBRC',30,1800000045.0,'reveal','[]');
CREATE TABLE rooms (
    code TEXT PRIMARY KEY, key TEXT NOT NULL, is_solo INTEGER NOT NULL, opened REAL NOT NULL,
    seed INTEGER NOT NULL, game TEXT NOT NULL);
INSERT INTO "rooms" VALUES('DRBRC','haKgF6U7EZH_9R4s5uHMzmXz',0,1.79907787583303260805e+09,11,'{"title": "Our own game", "n_objects": 3, "n_high": 1, "p_high": 0.7, "p_low": 0.4, "max_rounds": 6, "seats": 4, "seconds": null, "rationality": "optimal", "epsilon": null, "worlds": [{"name": "World 1", "k": 0, "network": "regular", "rewiring": null, "n_communities": null, "chart": true, "bots": "chart_follower", "wording": ""}, {"name": "World 2", "k": 2, "network": "regular", "rewiring": null, "n_communities": null, "chart": false, "bots": "bayesian", "wording": "They copy too."}]}');
CREATE TABLE secret(value);
INSERT INTO "secret" VALUES(X'0049294878114B03F4A9B727021424D05DEBD49FA30FCA617925FB46E2C2FC93');
COMMIT;
PRAGMA user_version = 1;
