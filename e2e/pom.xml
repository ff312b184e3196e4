<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jackdaw</groupId>
    <artifactId>jackdaw-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jackdaw-e2e</artifactId>
  <description>Black-box tests of the packaged program, with real kubectl.</description>

  <properties>
    <jackdaw.forks>2C</jackdaw.forks>
    <jackdaw.aot>${project.build.directory}/jackdaw.aot</jackdaw.aot>
    <jackdaw.build>${maven.build.timestamp}</jackdaw.build>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jackdaw</groupId>
      <artifactId>jackdaw-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <!-- The tests start the program hundreds of times, which is quicker from a cache. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>@${maven.multiModuleProjectDirectory}/cli/src/main/jvm.options</argument>
                <argument>-XX:AOTCacheOutput=${jackdaw.aot}</argument>
                <argument>-jar</argument>
                <argument>${maven.multiModuleProjectDirectory}/cli/target/jackdaw.jar</argument>
                <argument>demo</argument>
                <argument>--exit</argument>
              </arguments>
              <outputFile>${project.build.directory}/logs/training.log</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- These tests need the program's jar, so they run under `verify` and not under `test`. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <maven.home>${maven.home}</maven.home>
            <jackdaw.aot>${jackdaw.aot}</jackdaw.aot>
            <jackdaw.build>${jackdaw.build}</jackdaw.build>
          </systemPropertyVariables>
          <!-- The slowest classes are in subpackages, and should not be the last to start. -->
          <runOrder>reversealphabetical</runOrder>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
