-- Removes what is about to be judged again.
DELETE FROM finding WHERE run IN judged_run;
DELETE FROM finding WHERE target_key IN judged_target;
DELETE FROM unchecked WHERE run IN judged_run;
DELETE FROM unchecked WHERE target_key IN judged_target;
DELETE FROM unjudged;
DELETE FROM stale_target;
DELETE FROM judgement;
