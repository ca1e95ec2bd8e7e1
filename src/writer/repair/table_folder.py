"""What the repair jobs share. Sparkwright puts this text into each, so that a job is one file."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

IN_PROGRESS = ("_temporary", ".spark-staging", ".hive-staging", "__magic")
MANAGED = ("_delta_log", ".hoodie", "_spark_metadata")


class Refusal(SystemExit):
    def __init__(self, reason: str) -> None:
        super().__init__(f"refused: {reason}")


class Folder:
    """A folder on any file system that Spark can reach."""

    def __init__(self, spark: SparkSession, url: str) -> None:
        self.spark = spark
        self.url = url.rstrip("/")
        self.hadoop_path = spark._jvm.org.apache.hadoop.fs.Path
        self.fs = self.hadoop_path(self.url).getFileSystem(spark._jsc.hadoopConfiguration())

    def path(self, name: str = "") -> object:
        return self.hadoop_path(f"{self.url}/{name}")

    def has(self, name: str = "") -> bool:
        return self.fs.exists(self.path(name))

    def data_files(self, under: str = "") -> "dict[str, list[int]]":
        """The size and time of each file that a reader sees, by its path within the folder."""
        files = {}
        for status in self.fs.listStatus(self.path(under)) if self.has(under) else []:
            name = status.getPath().getName()
            if name.startswith(IN_PROGRESS):
                raise Refusal(f"{self.url} shows a write in progress: {under}{name}")
            if name in MANAGED or name.endswith(".metadata.json"):
                raise Refusal(f"a table format or a streaming sink manages {self.url}: {under}{name}")
            if name.startswith(".") or (name.startswith("_") and "=" not in name):
                continue
            if status.isDirectory():
                files.update(self.data_files(f"{under}{name}/"))
            else:
                files[under + name] = [status.getLen(), status.getModificationTime()]
        return files

    def read(self, names: "list[str]", file_format: str, options: "dict[str, str]") -> DataFrame:
        """Reads files or folders. Partition values stay text, so that day=01 is not written back as day=1."""
        self.spark.conf.set("spark.sql.sources.partitionColumnTypeInference.enabled", "false")
        paths = ["".join("\\" + c if c in "\\*?[]{}" else c for c in f"{self.url}/{name}") for name in names]
        return self.spark.read.format(file_format).options(**options).option("basePath", self.url).load(paths)


def folder_of(name: str) -> str:
    return name.rpartition("/")[0]


def check_layout(target: Folder, files: "dict[str, list[int]]", partition_columns: "list[str]") -> None:
    for name in files:
        if [part.partition("=")[0].lower() for part in name.split("/")[:-1]] != [c.lower() for c in partition_columns]:
            raise Refusal(f"{target.url}/{name} is not in a folder for {partition_columns}: move it aside first")


def column(name: str) -> F.Column:
    return F.col("`" + name.replace("`", "``") + "`")


def comparable(rows: DataFrame, name: str) -> F.Column:
    """A column in a form that Spark can hash and group by, which a map is not."""
    return F.to_json(column(name)) if "map<" in rows.schema[name].dataType.simpleString() else column(name)
