/* Runs one of our PySpark jobs on the user's Spark. */
#ifndef SW_WRITER_SPARK_H
#define SW_WRITER_SPARK_H

#include "base/error.h"

/* The path of spark-submit, from SPARK_HOME or else PATH; free it with g_free. The error says how to install Spark. */
sw_status sw_spark_find(char **program, sw_error *error);

typedef struct {
    const char *script;           /* the path of an embedded .py file */
    const char *folder;           /* the job's working folder, which gets a copy of the script */
    const char *const *options;   /* for spark-submit, ended by NULL; may be NULL */
    const char *const *arguments; /* for the script, ended by NULL; may be NULL */
} sw_spark_job;

/* Waits for the job. If it fails, the error quotes the cause from what it printed. */
sw_status sw_spark_submit(const sw_spark_job *job, sw_error *error);

#endif
