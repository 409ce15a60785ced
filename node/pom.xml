<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sluice-node</artifactId>
  <description>Launches, measures and stops tasks, and relays their input and output.</description>

  <dependencies>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>sluice-pmi</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests drive the real supervisor. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>supervisor</id>
            <phase>process-test-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${maven.test.skip}</skip>
              <executable>bash</executable>
              <arguments>
                <argument>${project.basedir}/../native/build</argument>
                <argument>${project.build.directory}/native</argument>
                <argument>supervisor</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
