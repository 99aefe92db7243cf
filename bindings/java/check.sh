#!/usr/bin/env bash
# Builds and tests the JAR, then runs the example from its page outside the checkout.
. bindings/common/env.sh

command -v javac >/dev/null || apt_install default-jdk-headless
command -v mvn >/dev/null || apt_install maven
begin_checks
mvn -B -q -f bindings/java -Dmaven.repo.local="$built/maven" -DfailIfNoTests package
cp bindings/java/target/keel25519-*.jar "$outside/keel25519.jar"
cd "$outside"
example java java >Example.java
javac -Xlint:all -Werror -cp keel25519.jar Example.java
java -cp keel25519.jar:. Example | grep -x 'true, by keel25519'
