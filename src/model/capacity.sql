SELECT added_at, removed_at, cores,
    (SELECT json_extract(settings, '$."spark.task.cpus"') FROM setting_set
     WHERE id = (SELECT settings FROM run WHERE id = :run))
FROM executor WHERE run = :run;
