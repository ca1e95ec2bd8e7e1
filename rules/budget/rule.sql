/*
summary: A run used more than its budget in the settings allows
scope: gate
*/
-- This rule has no query. Its limits may depend on a baseline, so src/engine/budget.c tests them when findings are read.
