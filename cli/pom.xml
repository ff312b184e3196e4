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

  <artifactId>jackdaw-cli</artifactId>
  <description>Arguments in, text and exit codes out.</description>

  <properties>
    <jackdaw.forks>2C</jackdaw.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jackdaw</groupId>
      <artifactId>jackdaw-sandbox</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jackdaw</groupId>
      <artifactId>jackdaw-controller</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jackdaw</groupId>
      <artifactId>jackdaw-inspect</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jackdaw</groupId>
      <artifactId>jackdaw-gate</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit6</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- The runnable program is target/jackdaw.jar, with its libraries in target/lib. -->
  <build>
    <finalName>jackdaw</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../examples</directory>
        <targetPath>dev/jackdaw/cli/demo</targetPath>
        <includes>
          <include>*/*.yaml</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.jackdaw.cli.Jackdaw</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.cyclonedx</groupId>
            <artifactId>cyclonedx-maven-plugin</artifactId>
            <version>2.9.1</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>makeBom</goal>
                </goals>
                <configuration>
                  <projectType>application</projectType>
                  <outputFormat>json</outputFormat>
                  <includeProvidedScope>false</includeProvidedScope>
                  <includeLicenseText>true</includeLicenseText>
                  <skipAttach>true</skipAttach>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
