#!/usr/bin/env bash
# Builds and starts the Java timer.
. bindings/common/env.sh

# Maven would swallow the first request.
mvn -B -q -f bindings/java -Ppeer -DskipTests -Dmaven.repo.local="$built/maven" package </dev/null >&2
jars=(bindings/java/target/keel25519-*.jar "$built"/maven/software/amazon/cryptools/*/*/*.jar)
path=$(IFS=:; echo "${jars[*]}")
javac -Xlint:all -Werror -cp "$path" -d "$built/java" bindings/java/Timer.java >&2
exec java -cp "$path:$built/java" Timer
